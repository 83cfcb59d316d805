package dev.ramjet.server.secondary;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.ramjet.storage.access.LogWalk;
import java.util.Map;
import java.util.Optional;

/**
 * The note in an index file: which log it indexes, and how much of it each table has taken in.
 *
 * @param tables by the id of their index
 */
record Coverage(int version, Source source, Map<Long, OfTable> tables) {
  static final int FORMAT_VERSION = 1;

  /**
   * One shard's log at one time.
   *
   * @param starts how many runs have used its devices
   * @param storedSeconds the time that its devices had stored
   */
  record Source(long storeId, int shardCount, int starts, long storedSeconds) {
    /** Devices that have gone back in time may hold records whose entries were since removed. */
    boolean hasGrownInto(Source now) {
      return storeId == now.storeId
          && shardCount == now.shardCount
          && starts < now.starts
          && storedSeconds <= now.storedSeconds;
    }
  }

  /**
   * @param unseen the part of the log whose records may lack their entries
   * @param recordsSeen how many records the shard would hold, had none left without a delete
   */
  record OfTable(String name, LogWalk.Position unseen, long recordsSeen) {}

  /** Empty if the note is from another release, or is no note. */
  static Optional<Coverage> parse(String json) {
    try {
      return Optional.ofNullable(new Gson().fromJson(json, Coverage.class))
          .filter(coverage -> coverage.version == FORMAT_VERSION);
    } catch (JsonParseException e) {
      return Optional.empty();
    }
  }

  String toJson() {
    return new Gson().toJson(this);
  }
}
