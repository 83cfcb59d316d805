package dev.ramjet.protocol;

/**
 * How a request ended. Clients take every code but {@link #TIMEOUT} as proof that a failed write
 * was not applied.
 */
public enum ResultCode {
  OK(0),
  SERVER_ERROR(1),
  KEY_NOT_FOUND(2),
  GENERATION(3),
  PARAMETER(4),
  KEY_EXISTS(5),
  BIN_EXISTS(6),
  SERVER_FULL(8),
  TIMEOUT(9),
  PARTITION_UNAVAILABLE(11),
  BIN_TYPE(12),
  RECORD_TOO_BIG(13),
  UNSUPPORTED_FEATURE(16),
  BIN_NOT_FOUND(17),
  KEY_MISMATCH(19),
  INVALID_NAMESPACE(20),
  BIN_NAME(21),
  ELEMENT_NOT_FOUND(23),
  ELEMENT_EXISTS(24),
  NOT_APPLICABLE(26),
  FILTERED_OUT(27),
  END_OF_LIST(50),
  SECURITY_NOT_ENABLED(52),
  BAD_COMMAND(54),
  BAD_FIELD(55),
  BAD_STATE(56),
  BAD_USER(60),
  USER_EXISTS(61),
  BAD_PASSWORD(62),
  BAD_CREDENTIAL(65),
  EXPIRED_SESSION(66),
  BAD_ROLE(70),
  ROLE_EXISTS(71),
  BAD_PRIVILEGE(72),
  BAD_ADDRESSES(73),
  BAD_QUOTA(75),
  NOT_AUTHENTICATED(80),
  NOT_PERMITTED(81),
  ADDRESS_NOT_ALLOWED(82),
  QUOTA_EXCEEDED(83),
  INDEX_EXISTS(200),
  INDEX_NOT_FOUND(201),
  INDEX_NOT_READY(203),

  TOO_MANY_INDEXES(206),
  QUERY_ABORTED(210),
  TOO_MANY_JOBS(211);

  private static final ResultCode[] ALL = values();

  private final int code;

  ResultCode(int code) {
    this.code = code;
  }

  /** A code that is not known counts as {@link #SERVER_ERROR}. */
  public static ResultCode of(int code) {
    for (ResultCode each : ALL) {
      if (each.code == code) {
        return each;
      }
    }
    return SERVER_ERROR;
  }

  /** The number on the wire. */
  public int code() {
    return code;
  }
}
