package dev.ramjet.client;

import dev.ramjet.protocol.ResultCode;
import org.jspecify.annotations.Nullable;

/** What went wrong. Whether a write may still have happened is {@link WriteInDoubtException}. */
public enum ErrorCode {
  /** The call needs a record, and there is none. */
  KEY_NOT_FOUND(ResultCode.KEY_NOT_FOUND),
  /** A create-only write found a record. */
  KEY_EXISTS(ResultCode.KEY_EXISTS),
  /** The record's generation is not the expected one. */
  GENERATION_MISMATCH(ResultCode.GENERATION),
  /** The user's key differs from the one stored with the record. */
  KEY_MISMATCH(ResultCode.KEY_MISMATCH),
  /** A bin holds another type than the call or the getter needs. */
  BIN_TYPE(ResultCode.BIN_TYPE),
  /** A getter or an operation needs a bin that is not there. */
  BIN_NOT_FOUND(ResultCode.BIN_NOT_FOUND),
  /** A create-only operation found its bin. */
  BIN_EXISTS(ResultCode.BIN_EXISTS),
  /** An update-only operation did not find its key in the map. */
  ELEMENT_NOT_FOUND(ResultCode.ELEMENT_NOT_FOUND),
  /** A create-only operation found its key in the map, or a unique one its item in the list. */
  ELEMENT_EXISTS(ResultCode.ELEMENT_EXISTS),
  /** An operation does not fit the value, as when an index is out of range. */
  NOT_APPLICABLE(ResultCode.NOT_APPLICABLE),
  /** The record did not pass the call's filter. */
  FILTERED_OUT(ResultCode.FILTERED_OUT),
  /** A query has no index to answer it, or a set that is scanned in order is not ordered. */
  INDEX_NOT_FOUND(ResultCode.INDEX_NOT_FOUND),
  /** Another index has that name. */
  INDEX_EXISTS(ResultCode.INDEX_EXISTS),
  /** The namespace has as many indexes as it may. */
  TOO_MANY_INDEXES(ResultCode.TOO_MANY_INDEXES),
  /** The node runs as many background jobs as it may. */
  TOO_MANY_JOBS(ResultCode.TOO_MANY_JOBS),
  /** A scan or a job was cancelled by a command. */
  ABORTED(ResultCode.QUERY_ABORTED),
  /** The record would have more bins than a node allows. */
  TOO_MANY_BINS(ResultCode.BIN_NAME),
  /** The record would be larger than a node allows. */
  RECORD_TOO_BIG(ResultCode.RECORD_TOO_BIG),
  /** The call contradicts itself, or breaks a limit. */
  INVALID_REQUEST(ResultCode.PARAMETER),
  /** The user's session has ended, or the client has no user. */
  NOT_SIGNED_IN(ResultCode.NOT_AUTHENTICATED),
  /** No role of the user allows the call. */
  NOT_PERMITTED(ResultCode.NOT_PERMITTED),
  /** The user has had as many operations this second as its roles allow. */
  QUOTA_EXCEEDED(ResultCode.QUOTA_EXCEEDED),
  /** The node cannot do what the call asks. */
  UNSUPPORTED(ResultCode.UNSUPPORTED_FEATURE),
  /** The cluster has no such namespace. */
  NO_SUCH_NAMESPACE(ResultCode.INVALID_NAMESPACE),
  /** The namespace has no room on its devices or in its index. */
  SERVER_FULL(ResultCode.SERVER_FULL),
  /** The node failed, for instance to read a damaged record. */
  SERVER_ERROR(ResultCode.SERVER_ERROR),
  /** The call's time ran out, or the node gave up on it. */
  TIMEOUT(ResultCode.TIMEOUT),
  /** No seed could be reached, or a connection broke under a write. */
  CONNECTION(null),
  /** The client has as many calls under way as its options allow. */
  QUEUE_FULL(null),
  /** The calling thread was interrupted, or the call's future was cancelled. */
  INTERRUPTED(null),
  /** The client has been closed. */
  CLIENT_CLOSED(null);

  private final @Nullable ResultCode result;

  ErrorCode(@Nullable ResultCode result) {
    this.result = result;
  }

  static ErrorCode ofResult(int number) {
    for (ErrorCode code : values()) {
      if (code.result != null && code.result.code() == number) {
        return code;
      }
    }
    return SERVER_ERROR;
  }

  /** A node sends no words with "not found", since it is so common. */
  static String describe(int result, String reason) {
    boolean notFound = result == ResultCode.KEY_NOT_FOUND.code();
    return (notFound ? "there is no such record" : reason) + " (result " + result + ")";
  }

  /** Whether a node that says this has done nothing, and may do better in a moment. */
  static boolean isPassing(int result) {
    return result == ResultCode.PARTITION_UNAVAILABLE.code();
  }

  /** A scan changes nothing, and a node that has restarted may have an index to catch up on. */
  static boolean isPassingForAScan(int result) {
    return isPassing(result)
        || result == ResultCode.TIMEOUT.code()
        || result == ResultCode.INDEX_NOT_READY.code();
  }
}
