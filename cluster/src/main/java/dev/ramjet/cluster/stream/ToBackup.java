package dev.ramjet.cluster.stream;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Stamp;

/**
 * What a primary's shard says. A partition's messages count only within a <em>session</em>, which
 * the primary opens for many partitions at once, and either side may end for one.
 */
public interface ToBackup {
  /**
   * Adds a partition to a session.
   *
   * @param oldestUsefulMark a backup whose mark is older needs a full copy
   * @param copiedThrough {@code NONE}, unless a full copy was interrupted after the backup had
   *     flushed the writes up to this stamp. It stands for the mark, if the backup still has them.
   */
  void open(
      int session,
      int partition,
      int epoch,
      Stamp primaryMark,
      Stamp oldestUsefulMark,
      Stamp copiedThrough);

  /** Asks for the next page of what the backup holds past the marks of a session's partitions. */
  void askReport(int session);

  /** Drops the partition, which is then copied whole. */
  void wipe(int partition, Stamp stamp);

  /** The key's current version on the primary, so one key's versions come in order. */
  void version(Version version);

  /** The backup holds the partition's whole history, so its mark may follow the commit point. */
  void settle(int partition);

  void close(int partition);

  /** Asks for the backup's version of a key whose record is damaged here. */
  void fetch(int request, Digest key);

  /** Answers {@link ToPrimary#evict}, after the tombstone if there is one. */
  void evicted(int request, boolean isGone);

  /** A client has read the key on another copy, which counts against its eviction. */
  void wasRead(Digest key);
}
