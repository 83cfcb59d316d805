package dev.ramjet.server.secondary;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.server.shard.Shard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which of a shard's tables are built when, and at what pace. */
final class Builds {
  private static final Logger LOG = LoggerFactory.getLogger(Builds.class);
  private static final int MOST_AT_ONCE = 4;
  private static final long RETRY_NANOS = Duration.ofSeconds(10).toNanos();

  private final Replicator replicator;
  private final RecordView view;
  private final Indexer indexer;
  private final List<Build> running = new ArrayList<>();
  private long resumesAtNanos = System.nanoTime();

  Builds(Replicator replicator, RecordView view, Indexer indexer) {
    this.replicator = replicator;
    this.view = view;
    this.indexer = indexer;
  }

  boolean isIdle() {
    return running.isEmpty();
  }

  /** Those that are nearest their end go first, so that no long build holds a restart up. */
  void startDue(List<Index> indexes) {
    if (System.nanoTime() - resumesAtNanos < 0) {
      return;
    }
    indexes.stream()
        .flatMap(index -> index.tables().map(table -> Map.entry(index, table)))
        .filter(due -> !due.getValue().isWhole() && !isRunning(due.getValue()))
        .sorted(Comparator.comparingLong(due -> -requireNonNull(due.getValue().unseen).fromUse()))
        .limit(MOST_AT_ONCE - running.size())
        .forEach(due -> running.add(new Build(replicator, view, due.getKey(), due.getValue())));
  }

  private boolean isRunning(Table table) {
    return running.stream().anyMatch(build -> build.table == table);
  }

  void abandon(Index index) {
    running.stream().filter(build -> build.index == index).forEach(Build::abandon);
    running.removeIf(build -> build.index == index);
  }

  /** Returns whether one has ended. */
  boolean poll(Shard shard) {
    int before = running.size();
    for (int i = before - 1; i >= 0; i--) {
      Build build = running.get(i);
      switch (build.state()) {
        case READING -> {}
        case PAUSED -> {
          if (indexer.hasRoomToSpare()) {
            build.readOn();
            shard.pollAgain();
          }
        }
        case DONE -> running.remove(i);
        case FAILED -> {
          running.remove(i);
          resumesAtNanos = System.nanoTime() + RETRY_NANOS;
          LOG.error(
              "namespace {}: an index cannot be built, as part of the log cannot be read; check the devices",
              build.index.definition().namespace());
        }
      }
    }
    return running.size() < before;
  }
}
