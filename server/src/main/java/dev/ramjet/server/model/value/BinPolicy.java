package dev.ramjet.server.model.value;

import static dev.ramjet.protocol.codes.PolicyFlag.CREATE_ONLY;
import static dev.ramjet.protocol.codes.PolicyFlag.NO_FAIL;
import static dev.ramjet.protocol.codes.PolicyFlag.UPDATE_ONLY;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ValueType;
import org.jspecify.annotations.Nullable;

/** The write flags that bit, HyperLogLog and map ops share. Lists share no-fail. */
public record BinPolicy(int flags) {

  public static final Refusal EXISTS =
      new Refusal(ResultCode.BIN_EXISTS, "a create-only op found its bin");
  public static final Refusal NOT_FOUND =
      new Refusal(ResultCode.BIN_NOT_FOUND, "an op needs a bin that is not there");
  public static final Refusal WRONG_TYPE =
      new Refusal(ResultCode.BIN_TYPE, "an op does not fit the type of its bin or its context");

  /** A bin that must have this type, or null if it is absent. */
  public static Value.@Nullable Bytes presentAs(int type, Value bin) {
    RefusedException.refuseIf(bin.type() != type && bin.type() != ValueType.NULL, WRONG_TYPE);
    return bin instanceof Value.Bytes bytes ? bytes : null;
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }

  /** Whether the write goes ahead on this bin. */
  public boolean admits(Value bin) {

    return bin instanceof Value.Nil
        ? tolerates(has(UPDATE_ONLY), NOT_FOUND)
        : tolerates(has(CREATE_ONLY), EXISTS);
  }

  /**
   * Whether the write goes ahead. If it fails, no-fail makes it do nothing in place of an error.
   */
  public boolean tolerates(boolean fails, Refusal refusal) {
    RefusedException.refuseIf(fails && !has(NO_FAIL), refusal);
    return !fails;
  }
}
