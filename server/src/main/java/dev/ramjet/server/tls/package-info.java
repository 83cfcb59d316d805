/**
 * TLS on every port, and the proof that the other end of a connection is a node of this cluster.
 * Read {@link dev.ramjet.server.tls.Tls} first. Records are encrypted on their connection's thread;
 * handshakes and the reading of files have threads of their own.
 */
@NullMarked
package dev.ramjet.server.tls;

import org.jspecify.annotations.NullMarked;
