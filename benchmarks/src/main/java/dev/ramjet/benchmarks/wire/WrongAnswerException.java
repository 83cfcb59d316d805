package dev.ramjet.benchmarks.wire;

/** A server answered with an error, or with something other than what it was given. */
public final class WrongAnswerException extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongAnswerException(String message) {
    super(message);
  }
}
