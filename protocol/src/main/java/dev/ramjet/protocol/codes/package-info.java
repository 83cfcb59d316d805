/**
 * The numbers inside operations on lists, maps, bits and sketches, and inside expressions. The
 * client writes them and the server reads them.
 */
@NullMarked
package dev.ramjet.protocol.codes;

import org.jspecify.annotations.NullMarked;
