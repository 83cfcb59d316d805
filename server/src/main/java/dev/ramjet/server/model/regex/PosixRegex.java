package dev.ramjet.server.model.regex;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import java.util.function.BiPredicate;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;

/**
 * A POSIX regular expression with GNU's additions, matched against bytes as in the C locale.
 *
 * <p>RE2/J runs it in time linear in the text, and pays for as much as it gets through.
 * Back-references and the word edges {@code \<} and {@code \>} are beyond RE2/J. A pattern that has
 * one goes to the JDK's backtracking matcher, which pays for each byte that it reads and is stopped
 * when the request's allowance is spent.
 */
public final class PosixRegex {
  static final int EXTENDED = 1;
  static final int IGNORE_CASE = 2;

  /**
   * Clients call this "no sub-matches", and 8 "newline". Aerospike gives them the meanings that
   * they have in glibc, which are the other way round, and its applications see that.
   */
  static final int BY_LINES = 4;

  private static final int STEPS_A_STATE_AND_BYTE = 8;
  private static final int STEPS_A_BACKTRACKING_READ = 32;

  private final BiPredicate<Workspace, Value.Bytes> matcher;
  private final int size;

  /** Each char of the pattern is one byte. */
  public PosixRegex(String pattern, int flags) {
    Translator translator = new Translator(pattern, flags, /* backtracks= */ false);
    String linear = translator.translate();
    size = translator.size();
    try {
      matcher =
          translator.needsBacktracking()
              ? backtracking(
                  new Translator(pattern, flags, /* backtracks= */ true).translate(), flags)
              : linear(linear, size);
    } catch (com.google.re2j.PatternSyntaxException | java.util.regex.PatternSyntaxException _) {
      throw new RefusedException(Translator.TOO_COMPLEX); // The libraries have limits of their own.
    }
  }

  /** About how many states it has. */
  public int size() {
    return size;
  }

  /** Whether it matches anywhere in the text. */
  public boolean isFoundIn(Workspace space, Value.Bytes text) {
    return matcher.test(space, text);
  }

  private static BiPredicate<Workspace, Value.Bytes> linear(String regex, int size) {
    var pattern = com.google.re2j.Pattern.compile(regex);
    long stepsAByte = (long) STEPS_A_STATE_AND_BYTE * size;
    return (space, text) -> {
      space.charge(stepsAByte);
      return pattern
          .matcher(new Chars(text, text.length(), new Progress(space, stepsAByte)))
          .find();
    };
  }

  private static BiPredicate<Workspace, Value.Bytes> backtracking(String regex, int flags) {
    var pattern =
        java.util.regex.Pattern.compile(
            regex, (flags & IGNORE_CASE) != 0 ? java.util.regex.Pattern.CASE_INSENSITIVE : 0);
    return (space, text) -> {
      // Every choice in the pattern peeks at a char, so there must be one even at the end.
      Matcher matcher =
          pattern.matcher(
              new Chars(text, text.length() + 1, _ -> space.charge(STEPS_A_BACKTRACKING_READ)));
      try {
        return matcher.region(0, text.length()).useTransparentBounds(true).find();
      } catch (StackOverflowError _) { // It recurses once for each repetition of a group.
        throw new RefusedException(Workspace.TOO_MUCH_WORK);
      }
    };
  }

  /** Charges for each byte once, when it is first reached. */
  private static final class Progress implements IntConsumer {
    private final Workspace space;
    private final long stepsAByte;
    private int reached;

    Progress(Workspace space, long stepsAByte) {
      this.space = space;
      this.stepsAByte = stepsAByte;
    }

    @Override
    public void accept(int index) {
      if (index >= reached) {
        space.charge(stepsAByte * (index + 1 - reached));
        reached = index + 1;
      }
    }
  }

  /** Bytes as chars, with zeroes past their end. */
  private record Chars(Value.Bytes text, int length, IntConsumer onRead) implements CharSequence {
    @Override
    public char charAt(int index) {
      onRead.accept(index);
      return index < text.length()
          ? (char) text.buffer().getUnsignedByte(text.offset() + index)
          : 0;
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return toString().substring(start, end);
    }

    @Override
    public String toString() {
      return text.buffer().toString(text.offset(), text.length(), ISO_8859_1)
          + "\0".repeat(length - text.length());
    }
  }
}
