package dev.ramjet.benchmarks.soak;

/** The node said something that the writes before it rule out. */
final class WrongAnswerException extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongAnswerException(int key, String what) {
    super("key " + key + ": " + what);
  }
}
