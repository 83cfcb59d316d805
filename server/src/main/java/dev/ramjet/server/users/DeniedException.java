package dev.ramjet.server.users;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.membership.CatalogException;
import java.util.concurrent.CompletionException;

/** Ends a sign-in or an admin command. Its words hold nothing that the client sent. */
public final class DeniedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ResultCode code;

  DeniedException(ResultCode code, String reason) {
    super(reason, null, false, false);
    this.code = code;
  }

  DeniedException(Refusal refusal) {
    this(refusal.code(), refusal.reason());
  }

  /** Why one of this package's futures failed. */
  public static Refusal refusalOf(Throwable failure) {
    return switch (failure) {
      case CompletionException wrapper -> refusalOf(requireNonNull(wrapper.getCause()));
      case DeniedException denied -> new Refusal(denied.code, String.valueOf(denied.getMessage()));
      case CatalogException doubt ->
          new Refusal(ResultCode.TIMEOUT, String.valueOf(doubt.getMessage()));
      case IllegalArgumentException _ ->
          new Refusal(ResultCode.BAD_FIELD, "an admin message is malformed");
      default -> new Refusal(ResultCode.SERVER_ERROR, failure.getClass().getName());
    };
  }
}
