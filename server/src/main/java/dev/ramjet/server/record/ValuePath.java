package dev.ramjet.server.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.IndexRange;
import java.util.Base64;

/**
 * Which of a record's values a secondary index holds.
 *
 * @param context the packed steps to a nested value, in base64; empty for the bin itself
 * @param type {@link ValueType#INTEGER}, {@link ValueType#STRING} or {@link ValueType#BLOB}
 */
public record ValuePath(String bin, String context, IndexRange.Source source, int type) {
  public static ValuePath of(IndexRange range) {
    return new ValuePath(
        new String(range.bin(), UTF_8),
        Base64.getEncoder().encodeToString(range.context()),
        range.source(),
        range.type());
  }
}
