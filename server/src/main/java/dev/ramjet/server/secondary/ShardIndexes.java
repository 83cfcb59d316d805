package dev.ramjet.server.secondary;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.protocol.Request;
import dev.ramjet.server.model.value.Workspace;
import dev.ramjet.server.record.CurrentRecord;
import dev.ramjet.server.record.ValuePath;
import dev.ramjet.server.shard.Shard;
import dev.ramjet.storage.Store;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.access.LogWalk;
import dev.ramjet.storage.access.VersionWatcher;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.format.Superblock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one shard's indexes of one namespace in step with its records and with the catalog. That
 * shard's thread only.
 *
 * <p>A whole table has an entry for every value of every current record, and may have others: a
 * query checks each against its record. So only additions are vital, and they come from two sides.
 * Each write gives the difference from the version that it replaces. A {@link Build} reads whatever
 * part of the log was written while nobody watched, from a position that is committed along with
 * the entries.
 *
 * <p>Records that expire, are truncated or move away leave their entries behind. A query removes
 * those that it meets. When they are many, a fresh table is built in the old one's place.
 */
public final class ShardIndexes implements VersionWatcher, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ShardIndexes.class);
  private static final long COMMIT_NANOS = Duration.ofSeconds(10).toNanos();
  private static final long RETRY_NANOS = Duration.ofSeconds(30).toNanos();
  private static final long FEWEST_STALE_RECORDS = 1000;

  private enum State {
    CLOSED,
    OPENING,
    OPEN
  }

  private final String namespace;
  private final Shard shard;
  private final StoreShard store;
  private final Store devices;
  private final Definitions catalog;
  private final Coverage.Source atStart;
  private final Indexer indexer;
  private final Builds builds;
  private final Workspace space = new Workspace();
  private final RecordView oldView = new RecordView();
  private final RecordView newView = new RecordView();
  private final RecordEntries oldEntries = new RecordEntries();
  private final RecordEntries newEntries = new RecordEntries();
  private final List<Index> indexes = new ArrayList<>();

  private State state = State.CLOSED;
  private boolean hasSeenCatalog;
  private List<IndexDefinition> definitions = List.of();
  private long opensAtNanos = System.nanoTime();
  private long commitsAtNanos = System.nanoTime();
  private boolean hasFailedBefore;

  /** Records created less records deleted, and versions of any kind, while it has watched. */
  private long tally;

  private long versions;
  private long versionsAtLastTick;

  /**
   * @param map {@link ClusterMap#EMPTY} while the node has none
   */
  public ShardIndexes(
      String namespace,
      Path folder,
      Shard shard,
      Replicator replicator,
      Store devices,
      Supplier<ClusterMap> map) {
    this.namespace = namespace;
    this.shard = shard;
    this.devices = devices;
    catalog = new Definitions(namespace, map);
    store = replicator.store();
    atStart = sourceNow();
    indexer = new Indexer(fileOf(folder, shard.number()), shard, store, this::onFailure);
    builds = new Builds(replicator, newView, indexer);
  }

  private static Path fileOf(Path folder, int shard) {
    return folder.resolve("secondary-" + shard + ".mdb");
  }

  /** Deletes what a run with more shards has left. It blocks. */
  public static void deleteSpareFiles(Path folder, int shardCount) throws IOException {
    int shard = shardCount;
    while (Files.deleteIfExists(fileOf(folder, shard))) {
      shard++;
    }
  }

  private Coverage.Source sourceNow() {
    Superblock now = devices.superblock();
    return new Coverage.Source(
        now.identity().storeId(),
        store.shardCount(),
        now.state().epoch(),
        now.state().timeSeconds());
  }

  // The catalog

  private void followCatalog() {
    List<IndexDefinition> latest = catalog.latest();
    if (latest == null) {
      return;
    }
    boolean changed = !latest.equals(definitions);
    definitions = latest;
    if (changed && state == State.OPEN) {
      adopt(Map.of());
    } else if (!hasSeenCatalog && definitions.isEmpty()) {
      indexer.deleteFile();
    }
    hasSeenCatalog = true;
    if (state == State.CLOSED && !definitions.isEmpty() && System.nanoTime() - opensAtNanos >= 0) {
      state = State.OPENING;
      indexer.open(atStart, this::onOpened);
    }
  }

  private void onOpened(Map<Long, Coverage.OfTable> stored) {
    state = State.OPEN;
    store.watch(this);
    adopt(stored);
  }

  private void adopt(Map<Long, Coverage.OfTable> stored) {
    drop(index -> !definitions.contains(index.definition()));
    for (IndexDefinition definition : definitions) {
      if (indexOf(definition).isEmpty()) {
        Coverage.OfTable known = stored.get(definition.id());
        Table table =
            known == null
                ? newTable()
                : new Table(indexer, known.name(), known.unseen(), known.recordsSeen() - tally);
        indexes.add(new Index(definition, space, table));
      }
    }
    if (indexes.isEmpty()) {
      state = State.CLOSED;
      store.watch(null);
      indexer.deleteFile();
    } else {
      commit();
      builds.startDue(indexes);
    }
  }

  private void drop(Predicate<Index> which) {
    for (Index index : indexes.stream().filter(which).toList()) {
      builds.abandon(index);
      index.tables().forEach(Table::handOver);
      indexes.remove(index);
    }
  }

  private Table newTable() {
    return new Table(
        indexer, UUID.randomUUID().toString(), LogWalk.Position.START, store.records() - tally);
  }

  private Optional<Index> indexOf(IndexDefinition definition) {
    return indexes.stream().filter(index -> index.definition().equals(definition)).findAny();
  }

  /** Records are served meanwhile, and queries are refused. */
  private void onFailure(Exception cause) {
    LOG.error(
        "namespace {}: a file of its secondary indexes has failed, and will be built again; check the disk of index-dir: {}",
        namespace,
        cause.toString());
    drop(_ -> true);
    store.watch(null);
    opensAtNanos = System.nanoTime() + (hasFailedBefore ? RETRY_NANOS : 0);
    hasFailedBefore = true;
    state = State.CLOSED;
  }

  // Writes

  @Override
  public void onVersion(@Nullable StoredRecord previous, Label label, DirectBuffer body) {
    StoredRecord old = previous == null || previous.label().kind().deletes() ? null : previous;
    boolean deletes = label.kind().deletes();
    tally += (deletes ? 0 : 1) - (old == null ? 0 : 1);
    versions++;
    CurrentRecord before = null;
    CurrentRecord after = null;
    for (int i = 0; i < indexes.size(); i++) {
      Index index = indexes.get(i);
      if ((deletes || !index.covers(label)) && (old == null || !index.covers(old.label()))) {
        continue;
      }
      if (before == null || after == null) {
        before = oldView.of(old);
        after = deletes ? newView.of(null) : newView.of(label, body, 0, 0);
      }
      oldEntries.load(index, old == null ? null : old.label(), before);
      newEntries.load(index, deletes ? null : label, after);
      // A query may have removed the entries of a record that has expired.
      boolean isIndexed = old != null && !store.hasExpired(old.label());
      update(index.table, isIndexed);
      if (index.successor != null) {
        update(index.successor, isIndexed);
      }
    }
  }

  /** A build passes over a version that is replaced first, so its entries cannot be counted on. */
  private void update(Table table, boolean isOldIndexed) {
    oldEntries.forEachNotIn(newEntries, table.remover);
    newEntries.forEachNotIn(isOldIndexed && table.isWhole() ? oldEntries : null, table.adder);
  }

  @Override
  public boolean isBehind() {
    return indexer.isBehind();
  }

  // Queries

  /** Whether the catalog has an index for a query; null for a path means an ordered scan. */
  public boolean isDefined(String set, @Nullable ValuePath path) {
    followCatalog();
    return definitions.stream().anyMatch(definition -> definition.serves(set, path));
  }

  /** Whether the set that a request names is ordered. */
  public boolean isOrdered(Request request) {
    return catalog.isOrdered(request);
  }

  /** The narrowest index that can answer it now. */
  public Optional<Index> readyFor(String set, @Nullable ValuePath path) {
    return indexes.stream()
        .filter(index -> index.isReady() && index.definition().serves(set, path))
        .max(Comparator.comparingInt(index -> index.set().length));
  }

  /** It sees all that has been written so far. The answer is empty if the index has failed. */
  public void search(Index index, Search search, Consumer<Optional<Search.Found>> then) {
    String table = index.table.name;
    index.table.handOver();
    indexer.ask(file -> file.search(table, search), then);
  }

  /**
   * Gives an entry as the key's current record has it, or null if that lacks its value. One that is
   * out of date is removed.
   */
  public byte @Nullable [] confirm(
      Index index, byte[] entry, @Nullable Label label, CurrentRecord current) {
    byte[] actual = newEntries.load(index, label, current).like(entry);
    // Nobody knows the values of a damaged record, so its entries stay.
    if (!Arrays.equals(actual, entry) && !current.isDamaged() && indexes.contains(index)) {
      index.table.remover.accept(entry);
      if (Entry.isOfDamaged(entry)) {
        newEntries.forEachNotIn(null, index.table.adder);
      }
    }
    return actual;
  }

  /** What an index holds on this shard, and how far it has been built. */
  public void measure(IndexDefinition definition, Consumer<IndexFigures> then) {
    followCatalog();
    Index index = indexOf(definition).orElse(null);
    if (index == null) {
      then.accept(IndexFigures.NOT_BEGUN);
      return;
    }
    Table table = index.table;
    boolean isReady = index.isReady();
    table.handOver();
    indexer.ask(
        file -> file.sizeOf(table.name),
        size ->
            then.accept(
                size.map(of ->
                        new IndexFigures(of.entries(), of.bytes(), table.recordsRead, isReady))
                    .orElse(IndexFigures.NOT_BEGUN)));
  }

  // The loop

  public void poll() {
    if (state != State.OPEN || !store.isServing()) {
      return;
    }
    if (builds.poll(shard)) {
      indexes.forEach(this::promoteSuccessor);
      commit();
      builds.startDue(indexes);
      shard.pollAgain();
    }
    if (indexer.hasFullBatch()) {
      handOver();
    }
  }

  private void promoteSuccessor(Index index) {
    if (index.successor != null && index.successor.isWhole()) {
      index.table.handOver();
      index.table = index.successor;
      index.successor = null;
    }
  }

  public void tick() {
    if (!store.isServing()) {
      return;
    }
    followCatalog();
    if (state != State.OPEN) {
      return;
    }
    if (versions == versionsAtLastTick && builds.isIdle()) {
      handOver(); // Writes have paused, so the next query need not wait for them.
    }
    versionsAtLastTick = versions;
    if (System.nanoTime() - commitsAtNanos >= 0) {
      commit();
      builds.startDue(indexes);
    }
    for (Index index : indexes) {
      if (builds.isIdle() && index.successor == null && isStale(index.table)) {
        index.successor = newTable();
        builds.startDue(indexes);
      }
    }
  }

  private boolean isStale(Table table) {
    long gone = table.recordsSeenOffset + tally - store.records();
    return table.isWhole() && gone >= Math.max(FEWEST_STALE_RECORDS, store.records() / 2);
  }

  private void handOver() {
    indexes.forEach(index -> index.tables().forEach(Table::handOver));
  }

  private void commit() {
    commitsAtNanos = System.nanoTime() + COMMIT_NANOS;
    handOver();
    LogWalk.Position end = store.endOfLog();
    Map<Long, Coverage.OfTable> tables = new HashMap<>();
    for (Index index : indexes) {
      Table table = index.table;
      tables.put(
          index.definition().id(),
          new Coverage.OfTable(
              table.name,
              Objects.requireNonNullElse(table.unseen, end),
              table.recordsSeenOffset + tally));
    }
    Coverage coverage = new Coverage(Coverage.FORMAT_VERSION, sourceNow(), tables);

    indexer.commit(
        coverage,
        indexes.stream()
            .flatMap(Index::tables)
            .map(table -> table.name)
            .collect(Collectors.toSet()));
  }

  /** Call it just before the store stops, which flushes what the last commit waits for. */
  public void stop() {
    if (state == State.OPEN && store.isServing()) {
      commit();
    }
  }

  /** It blocks, so the shard must have ended. */
  @Override
  public void close() {
    CloseHelper.closeAll(indexer, space, oldView, newView);
  }
}
