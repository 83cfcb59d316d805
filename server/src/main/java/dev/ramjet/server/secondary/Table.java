package dev.ramjet.server.secondary;

import dev.ramjet.storage.access.LogWalk;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table of the index file as its shard sees it, with the changes that are on their way to it. */
final class Table {
  final String name;

  /** The part of the log that it has yet to take in; null once it is whole. */
  LogWalk.@Nullable Position unseen;

  /** Added to the shard's tally of writes and deletes, the records that it has had entries for. */
  long recordsSeenOffset;

  /** Of its present build. */
  long recordsRead;

  private final Indexer indexer;
  private @Nullable Changes pending;

  final Consumer<byte[]> adder = entry -> change(entry, true);
  final Consumer<byte[]> remover = entry -> change(entry, false);

  Table(Indexer indexer, String name, LogWalk.Position unseen, long recordsSeenOffset) {
    this.indexer = indexer;
    this.name = name;
    this.unseen = unseen;
    this.recordsSeenOffset = recordsSeenOffset;
  }

  boolean isWhole() {
    return unseen == null;
  }

  private void change(byte[] entry, boolean adds) {
    pending = pending == null ? new Changes() : pending;
    indexer.hold(pending.add(entry, adds));
  }

  void handOver() {
    if (pending != null) {
      indexer.apply(name, pending);
      pending = null;
    }
  }
}
