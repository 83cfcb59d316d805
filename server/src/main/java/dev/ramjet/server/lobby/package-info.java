/**
 * Bounds, on every port, the connections whose callers have yet to prove who they are. It uses
 * nothing else of the server.
 */
@NullMarked
package dev.ramjet.server.lobby;

import org.jspecify.annotations.NullMarked;
