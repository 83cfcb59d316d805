package dev.ramjet.client;

import dev.ramjet.protocol.codes.ExpCode;

/** An expression whose value is a string. Strings compare by their UTF-8. */
public final class StringExp extends Exp<String> {
  private static final int EXTENDED = 1;
  private static final int IGNORE_CASE = 2;

  StringExp(Form form) {
    super(ExpType.STRING, form);
  }

  @Override
  StringExp like(Form other) {
    return new StringExp(other);
  }

  /** Whether a POSIX extended regular expression matches anywhere in it. */
  public Condition matches(String pattern) {
    return matches(pattern, EXTENDED);
  }

  /** As {@link #matches(String)}, taking the cases of an ASCII letter for the same. */
  public Condition matchesIgnoringCase(String pattern) {
    return matches(pattern, EXTENDED | IGNORE_CASE);
  }

  private Condition matches(String pattern, int flags) {
    return new Condition(Form.call(ExpCode.REGEX, flags, Form.name(Checks.utf8(pattern)), this));
  }
}
