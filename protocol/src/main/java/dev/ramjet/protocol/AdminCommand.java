package dev.ramjet.protocol;

/** What an {@link AdminMessage} asks for. */
public enum AdminCommand {
  /** Signs a connection in with the token of an earlier {@link #LOGIN}. */
  AUTHENTICATE(0),
  CREATE_USER(1),
  DROP_USER(2),
  SET_PASSWORD(3),
  /** One's own, given the old one. */
  CHANGE_PASSWORD(4),
  GRANT_ROLES(5),
  REVOKE_ROLES(6),
  QUERY_USERS(9),
  CREATE_ROLE(10),
  DROP_ROLE(11),
  GRANT_PRIVILEGES(12),
  REVOKE_PRIVILEGES(13),
  SET_ADDRESSES(14),
  SET_QUOTAS(15),
  QUERY_ROLES(16),
  LOGIN(20);

  final int code;

  AdminCommand(int code) {
    this.code = code;
  }
}
