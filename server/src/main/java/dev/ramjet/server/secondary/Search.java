package dev.ramjet.server.secondary;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A look into an index for the first entries between two bounds.
 *
 * @param wanted runs on the indexer's thread
 */
@SuppressWarnings("ArrayRecordComponent") // Searches are never compared.
public record Search(byte[] after, byte[] before, Predicate<byte[]> wanted, int mostEntries) {
  /**
   * What it found, which may be little or nothing although the range goes on.
   *
   * @param entries ascending, so those of damaged records, which might match anything, are first
   * @param reached the bound to go on from; null at the end of the range
   */
  public record Found(List<byte[]> entries, byte @Nullable [] reached) {}
}
