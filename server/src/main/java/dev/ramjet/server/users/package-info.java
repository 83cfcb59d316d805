/**
 * Who may do what: users and roles in the catalog, passwords, sessions and quotas. Read {@link
 * dev.ramjet.server.users.Session} first, which every request passes on its connection's shard.
 * Passwords are hashed on a thread of their own. It opens no socket.
 */
@NullMarked
package dev.ramjet.server.users;

import org.jspecify.annotations.NullMarked;
