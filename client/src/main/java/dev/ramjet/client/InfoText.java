package dev.ramjet.client;

import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of info commands and of their answers. */
final class InfoText {
  private static final Pattern REFUSAL = Pattern.compile("ERROR:(\\d{1,3}):(.*)");
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  /** An answer that says no. */
  record Refused(int result, String why) {
    static Optional<Refused> in(String answer) {
      Matcher parts = REFUSAL.matcher(answer);
      return parts.matches()
          ? Optional.of(new Refused(Integer.parseInt(parts.group(1)), parts.group(2)))
          : Optional.empty();
    }

    ErrorCode code() {
      return ErrorCode.ofResult(result);
    }
  }

  private InfoText() {}

  /** A command has no way to escape its own punctuation. */
  static String argument(String what, String text) {
    if (text.chars().anyMatch(c -> c == ';' || Character.isISOControl(c))) {
      throw new IllegalArgumentException(
          "the protocol cannot name %s that holds ; or a control character, such as %s"
              .formatted(what, Checks.quote(text)));
    }
    return text;
  }

  /** The answer in a reply to one command. */
  static String answerIn(String reply) {
    return reply.substring(reply.lastIndexOf('\t') + 1).strip();
  }

  static Stream<String> entries(String answer) {
    return Stream.of(answer.split(";", 0)).filter(entry -> !entry.isEmpty());
  }

  /** The {@code name=value} parts, with the values as they were sent. */
  static Map<String, String> pairs(String entry) {
    return Stream.of(entry.split("[:;]", 0))
        .map(part -> part.split("=", 2))
        .filter(pair -> pair.length == 2)
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, later) -> first));
  }

  /** Zero if it is absent. */
  static double number(Map<String, String> pairs, String name) {
    String text = pairs.getOrDefault(name, "");
    return text.matches("\\d+(\\.\\d+)?") ? Double.parseDouble(text) : 0;
  }

  /** A user's name among the pairs. An absent one is empty, and nodes write it as null. */
  static String name(Map<String, String> pairs, String name) {
    String text = pairs.getOrDefault(name, "");
    return text.equalsIgnoreCase("null") ? "" : unescape(text);
  }

  static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(found ->
            Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(found.group(1)))));
  }

  /** What {@link #name} reads. */
  static String escape(String text) {
    return Pattern.compile("[%:;=\\p{Cntrl}]|^(?i)n(?=ull$)")
        .matcher(text)
        .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
  }
}
