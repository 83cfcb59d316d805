package dev.ramjet.storage.recovery;

import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Summary;
import java.util.Arrays;
import java.util.OptionalInt;

/** What the tail says of each partition as a whole, which every piece of it must know. */
final class TailCensus implements AutoCloseable {
  private static final int NO_INCARNATION = -1;

  private final long[] summaryBytes;
  private final int[] incarnations;
  private final LabelLists truncations;
  private long records;

  TailCensus(int partitionCount) {
    summaryBytes = new long[partitionCount];
    incarnations = new int[partitionCount];
    Arrays.fill(incarnations, NO_INCARNATION);
    truncations = new LabelLists(partitionCount);
  }

  void add(int partition, long address, Label label) {
    records++;
    summaryBytes[partition] += Summary.entryBytes(label.set().capacity());
    incarnations[partition] = later(incarnations[partition], label.incarnation());
    if (label.kind() == RecordKind.TRUNCATION) {
      truncations.add(partition, address, label);
    }
  }

  /** Incarnations count round in 16 bits. */
  private static int later(int known, int other) {
    return known == NO_INCARNATION || (short) (other - known) > 0 ? other : known;
  }

  /**
   * Records of earlier incarnations do not count.
   *
   * @param stored as the partition table has it, which may lag
   */
  int incarnationOf(int partition, OptionalInt stored) {
    return incarnations[partition] == NO_INCARNATION
        ? stored.orElse(0)
        : later(stored.orElse(NO_INCARNATION), incarnations[partition]);
  }

  long summaryBytesOf(int partition) {
    return summaryBytes[partition];
  }

  /** The first item of a partition's list of truncations. */
  long firstTruncation(int partition) {
    return truncations.first(partition);
  }

  long records() {
    return records;
  }

  @Override
  public void close() {
    truncations.close();
  }
}
