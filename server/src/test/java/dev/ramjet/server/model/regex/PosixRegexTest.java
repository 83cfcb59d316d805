package dev.ramjet.server.model.regex;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PosixRegexTest {
  @AutoClose private final Workspace space = new Workspace();

  private boolean finds(String pattern, int flags, String text) {
    space.beginRequest();
    ByteBuf bytes = Unpooled.copiedBuffer(text, UTF_8);
    return new PosixRegex(new String(pattern.getBytes(UTF_8), ISO_8859_1), flags)
        .isFoundIn(space, new Value.Bytes(ValueType.STRING, bytes, 0, bytes.writerIndex()));
  }

  /** A tilde stands for a line feed. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
          a+|b 0 a+|b aab
          a\\+\\|b 0 aa +|
          ^(a|b)+$ 1 abba abc
          ^a\\{2,3\\}$ 0 aaa aaaa
          *a 0 *a a
          a^b$c 0 a^b$c abc
          []a-c[:digit:]-] 0 ] d
          [^[:alpha:]] 0 a1 ab
          [\\w] 0 \\ a
          \\d 1 d 1
          \\Qa 1 Qa a
          ^HELLO 2 hello ahello
          ^Z..rich 0 Zürich Zurich
          ^Ã 2 Ã ã
          ^b$ 4 a~b~c a~bc
          a.b 0 a~b ab
          a.b 4 a-b a~b
          \\(a*\\)b\\1$ 0 aabaa b1
          (a)\\1 3 aA ab
          \\<on\\> 0 x-on-y upon
          """)
  void patternsMeanWhatTheyDoInPosix(String pattern, int flags, String match, String other) {
    assertThat(finds(pattern, flags, match.replace('~', '\n'))).isTrue();
    assertThat(finds(pattern, flags, other.replace('~', '\n'))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[a",
        "(a",
        "[z-a]",
        "[[:no:]]",
        "a{2,1}",
        "*a",
        "a\\",
        "\\1",
        "(?i)a",
        "(a{999}){999}",
        "a{99999999999}"
      })
  void aMalformedOrHugePatternIsRefused(String pattern) {
    assertThatThrownBy(() -> finds(pattern, PosixRegex.EXTENDED, ""))
        .isInstanceOf(RefusedException.class);
  }

  @Test
  void noPatternOverflowsTheStack() {
    assertThatThrownBy(() -> finds("(".repeat(100_000), 1, ""))
        .isInstanceOf(RefusedException.class);
    assertThatThrownBy(() -> finds("a" + "*".repeat(100_000), 1, ""))
        .isInstanceOf(RefusedException.class);
    assertThat(finds("a{0,900}b", 1, "aab")).isTrue();
    assertThat(finds("(a?){490}b", 1, "aab")).isTrue();
  }

  @Test
  void onlyTheTextThatAMatchGetsThroughIsPaidFor() {
    String text = "ann@example.org " + "x".repeat(1 << 20);
    assertThat(finds("[a-z]{1,64}@[a-z]{1,255}", 1, text)).isTrue();
    assertThat(finds("^[0-9]{1,255}", 1, text)).isFalse();
    assertThatThrownBy(() -> finds("[0-9]{1,255}", 1, text))
        .hasMessage(Workspace.TOO_MUCH_WORK.reason());
  }

  @Test
  void aPatternThatWouldBacktrackForeverTakesLinearTime() {
    assertThat(finds("^(a+)+$", 1, "a".repeat(50_000) + "b")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"'(a*)*(a*)*\\1\\2b', 200", "'((a|b)*)\\1c', 1000000"})
  void aBackReferenceThatRunsOnIsStopped(String pattern, int length) {
    assertThatThrownBy(() -> finds(pattern, 1, "a".repeat(length)))
        .hasMessage(Workspace.TOO_MUCH_WORK.reason());
  }

  @Test
  void choicesThatReadNoTextAreStoppedToo() {
    assertThatThrownBy(() -> finds("(|)".repeat(60) + "\\<", 1, ""))
        .hasMessage(Workspace.TOO_MUCH_WORK.reason());
  }
}
