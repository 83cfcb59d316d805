package dev.ramjet.cli.records;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cli.support.Words;
import dev.ramjet.client.Bins;
import dev.ramjet.client.OpaqueValue;
import dev.ramjet.protocol.ValueType;
import java.io.IOException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keys and values as people type and read them. Both are JSON, but a string needs its quotes only
 * if it would otherwise mean something else.
 */
public final class TypedText {
  private static final String NUMBER = "-?(0|[1-9]\\d*)";
  private static final String QUOTED = "[\"\\[{].*";
  private static final Pattern JSON_KEY =
      Pattern.compile(NUMBER + "|\".*|\\{\\s*\"\\$.*", Pattern.DOTALL);
  private static final Pattern JSON_VALUE =
      Pattern.compile(
          NUMBER + "(\\.\\d+)?([eE][-+]?\\d+)?|true|false|null|" + QUOTED, Pattern.DOTALL);
  private static final Pattern DIGEST = Pattern.compile("#?(\\p{XDigit}{40})");

  private TypedText() {}

  public static OpaqueValue value(String typed) {
    return StoredValues.encode(parse(typed, JSON_VALUE));
  }

  public static OpaqueValue key(String typed) {
    Value key = parse(typed, JSON_KEY);
    if (!isKey(key)) {
      throw new BadTextException("a key is a string, an integer or {\"$bytes\":…}");
    }
    return StoredValues.encode(key);
  }

  /** What is typed as a key, as a {@code Long}, a {@code String} or bytes. */
  public static Object plainKey(String typed) {
    return requireNonNull(Bins.of("key", key(typed)).get("key"));
  }

  static boolean isKey(Value value) {
    return value instanceof Value.Text
        || value instanceof Value.Whole
        || value instanceof Value.Unsigned
        || value instanceof Value.Bytes;
  }

  private static Value parse(String typed, Pattern json) {
    if (!json.matcher(typed).matches()) {
      return new Value.Text(typed);
    }
    try {
      return JsonText.parse(typed, JsonValues::read);
    } catch (BadTextException e) {
      throw new BadTextException(
          e.getMessage()
              + (e.getCause() instanceof IOException
                  ? "; mind the shell's quotes, and write a string that starts like JSON as '\"[text]\"'"
                  : ""),
          e);
    }
  }

  public static byte[] digest(String typed) {
    Matcher digits = DIGEST.matcher(typed);
    if (!digits.matches()) {
      throw new BadTextException("a digest is 40 hexadecimal digits, unlike " + Words.quote(typed));
    }
    return HexFormat.of().parseHex(digits.group(1));
  }

  public static String show(OpaqueValue value) {
    return JsonText.format(out -> JsonValues.write(out, StoredValues.decode(value)));
  }

  public static String typeOf(OpaqueValue value) {
    return switch (value.type()) {
      case ValueType.INTEGER -> "integer";
      case ValueType.DOUBLE -> "double";
      case ValueType.STRING -> "string";
      case ValueType.BLOB -> "bytes";
      case ValueType.BOOLEAN -> "boolean";
      case ValueType.HYPERLOGLOG -> "hyperloglog";
      case ValueType.MAP -> "map";
      case ValueType.LIST -> "list";
      case ValueType.GEOJSON -> "geojson";
      default -> "type " + value.type();
    };
  }
}
