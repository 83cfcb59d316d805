package dev.ramjet.cluster.stream;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import org.jspecify.annotations.Nullable;

/** What a backup's shard says. */
public interface ToPrimary {
  /**
   * Answers frames by their {@code through}. It confirms the primary's epoch for every partition
   * that the backup has not refused by now.
   */
  void ack(long receivedThrough, long flushedThrough, int mapVersion, Room room);

  void opened(int session, int partition, Stamp mark);

  void needsCopy(int session, int partition);

  /** Part of a report: a write past the marks that may not be in the primary's history. */
  void holds(int session, Digest key, RecordKind kind, Stamp stamp);

  /** Part of a report's last page: the latest write past the marks in a partition. */
  void newest(int session, int partition, Stamp stamp);

  void pageEnd(int session, boolean isLast);

  /** Ends the partition's session. No later ack says anything of it. */
  void refuse(int session, int partition);

  /** Null if the backup has no intact record. */
  void fetched(int request, @Nullable Version version);

  /** Asks the primary to write a key again, as the backup's record is damaged. */
  void damaged(Digest key);

  /**
   * Asks the primary to evict a version, as the backup is short of room.
   *
   * @param isAwaited whether a writer waits for that room
   */
  void evict(int request, Digest key, Stamp version, boolean isAwaited);

  /** A client has read the key on the backup, which counts against its eviction. */
  void wasRead(Digest key);
}
