package dev.ramjet.server.command;

import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.index.SetIds;
import org.jspecify.annotations.Nullable;

/** Turns storage's outcomes into what the client and the operator are told. */
final class Outcomes {
  private static final Refusal DEVICE_FULL =
      new Refusal(
          ResultCode.SERVER_FULL,
          "its devices are full; delete records, or add or enlarge a device");
  private static final Refusal INDEX_FULL =
      new Refusal(
          ResultCode.SERVER_FULL, "its index memory is full; delete records or raise index-memory");
  private static final Refusal INDEX_SPACE_FULL =
      new Refusal(
          ResultCode.SERVER_FULL,
          "its index space is full; delete records, or free space on the disk of index-dir");
  private static final Refusal TOO_MANY_SETS =
      new Refusal(
          ResultCode.SERVER_FULL,
          SetIds.MAX_LIVE_SETS + " sets hold records, which is the most; truncate one");
  private static final Refusal UNREADABLE =
      new Refusal(ResultCode.SERVER_ERROR, "a record cannot be read from its device");
  static final Refusal STOPPED =
      new Refusal(ResultCode.PARTITION_UNAVAILABLE, "it has stopped serving");

  /** Clients take every other code as proof that a write did not happen. */
  private static final Refusal IN_DOUBT =
      new Refusal(
          ResultCode.TIMEOUT,
          "a flush failed or a copy did not answer, so the write may or may not last");

  static final Refusal NO_SUCH_NAMESPACE =
      new Refusal(ResultCode.INVALID_NAMESPACE, "it names a namespace that is not in the config");

  static final Refusal KEY_NEEDED =
      Refusal.invalid("its set is ordered, so a new record needs its key; have the client send it");
  static final Refusal RELAY_LOST =
      new Refusal(
          ResultCode.TIMEOUT,
          "its primary was lost before it answered, so the write may or may not last");
  static final Refusal NOT_PRIMARY =
      new Refusal(ResultCode.PARTITION_UNAVAILABLE, "this node is not its primary");
  static final Refusal UNAVAILABLE =
      new Refusal(
          ResultCode.PARTITION_UNAVAILABLE,
          "no current copy of its partition is running; see ramjet status");
  static final Refusal UNREACHABLE =
      new Refusal(
          ResultCode.PARTITION_UNAVAILABLE,
          "this node cannot reach its primary; see ramjet status");
  private static final Refusal NOT_CONFIRMED =
      new Refusal(
          ResultCode.PARTITION_UNAVAILABLE,
          "its primary cannot reach the other copies or the voters; see ramjet status");
  private static final Refusal TOO_FEW_COPIES =
      new Refusal(
          ResultCode.PARTITION_UNAVAILABLE,
          "fewer than min-copies of its partition are in sync; see ramjet status");

  private Outcomes() {}

  static Refusal refusalOf(KeyRequest.Detour detour) {
    return switch (detour) {
      case NOT_PRIMARY -> NOT_PRIMARY;
      case NOT_CONFIRMED -> NOT_CONFIRMED;
      case TOO_FEW_COPIES -> TOO_FEW_COPIES;
    };
  }

  static @Nullable Refusal refusalOf(Outcome outcome) {
    return switch (outcome) {
      case OK -> null;
      case DEVICE_FULL -> DEVICE_FULL;
      case INDEX_FULL -> INDEX_FULL;
      case INDEX_SPACE_FULL -> INDEX_SPACE_FULL;
      case TOO_MANY_SETS -> TOO_MANY_SETS;
      case UNREADABLE -> UNREADABLE;
      case STOPPED -> STOPPED;
      case IN_DOUBT -> IN_DOUBT;
    };
  }
}
