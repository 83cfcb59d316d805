package dev.ramjet.cluster.backup;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Room;
import dev.ramjet.cluster.stream.ToBackup;
import dev.ramjet.cluster.stream.ToBackupCodec;
import dev.ramjet.cluster.stream.ToPrimary;
import dev.ramjet.cluster.stream.ToPrimaryCodec;
import dev.ramjet.cluster.stream.Version;
import dev.ramjet.cluster.stream.Wire;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Clearing;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.eviction.Copies;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import io.netty.buffer.ByteBuf;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The connection from one shard of a primary. Its frames are applied in order and flushed side by
 * side; an ack covers only a gap-free prefix of them. The primary bounds how many there are.
 */
final class PrimaryLink implements Wire.Listener, ToBackup {
  private static final int MESSAGES_A_STEP = 1024;

  /** A primary sends a frame every tick, so one this quiet is gone. */
  private static final long SILENCE_NANOS = Duration.ofSeconds(10).toNanos();

  /** A frame that has arrived, until all of it is flushed. */
  private static final class Frame {
    final ByteBuf bytes;
    final ToBackupCodec.Header header;
    int unflushed;

    Frame(ByteBuf bytes) {
      this.bytes = bytes;
      header = ToBackupCodec.Header.read(bytes);
    }
  }

  private final LocalShard shard;
  private final Backups backups;
  private final String peerId;
  private final long peerRun;
  private final Wire wire;
  private final ToPrimaryCodec out;
  private final Version scratch = new Version();
  private final ArrayDeque<Frame> unread = new ArrayDeque<>();
  private final ArrayDeque<Frame> flushing = new ArrayDeque<>();
  private final ArrayDeque<Install> idleInstalls = new ArrayDeque<>();
  private final Map<Integer, Report> reports = new LinkedHashMap<>();
  private final Map<Integer, Copies.Verdict> evictions = new LinkedHashMap<>();
  private int lastEviction;
  private Stamp commit = Stamp.NONE;
  private long receivedThrough;
  private long flushedThrough;
  private long lastFrameNanos;
  private long writtenBytesAtAck;
  private int ackedMapVersion;
  private boolean owesAck;
  private boolean closed;

  /** Whether a partition is being cleared, which later messages must not overtake. */
  private boolean clearing;

  PrimaryLink(LocalShard shard, Backups backups, String peerId, long peerRun, Wire wire) {
    this.shard = shard;
    this.backups = backups;
    this.peerId = peerId;
    this.peerRun = peerRun;
    this.wire = wire;
    out = new ToPrimaryCodec(shard.allocator());
    lastFrameNanos = shard.nowNanos();
  }

  boolean isFrom(Member member) {
    return member.id().equals(peerId) && member.profile().run() == peerRun;
  }

  ToPrimary out() {
    return out;
  }

  /** The primary's commit point, as far as this copy has flushed. */
  Stamp commit() {
    return commit;
  }

  long lastFrameNanos() {
    return lastFrameNanos;
  }

  // Frames

  @Override
  public void onFrame(ByteBuf bytes) {
    Frame frame = new Frame(bytes);
    unread.add(frame);
    receivedThrough = frame.header.through();
    lastFrameNanos = shard.nowNanos();
    owesAck |= frame.header.urgent();
    read();
  }

  boolean poll() {
    boolean more = read();
    while (!flushing.isEmpty() && flushing.getFirst().unflushed == 0) {
      Frame frame = flushing.removeFirst();
      frame.bytes.release();
      flushedThrough = frame.header.through();
      commit = frame.header.commit();
      owesAck = true;
    }
    if (closed) {
      ReferenceCountUtil.release(out.finish());
      return false;
    }
    if (!reports.isEmpty()) {
      for (Report report : reports.values()) {
        more |= report.poll();
      }
      reports.values().removeIf(Report::isOver);
    }
    // An ack from a store that has failed would keep the primary waiting for it.
    if ((owesAck || ackedMapVersion != shard.map().version())
        && receivedThrough != 0
        && shard.store().isServing()) {
      owesAck = false;
      ackedMapVersion = shard.map().version();
      out.ack(receivedThrough, flushedThrough, ackedMapVersion, room());
      writtenBytesAtAck = shard.store().writtenBytes();
    }
    ByteBuf answer = out.finish();
    if (answer != null) {
      wire.send(answer);
    }
    return more;
  }

  private Room room() {
    StoreShard store = shard.store();
    if (shard.rules().evicts()) {
      return store.writtenBytes() > writtenBytesAtAck && store.stall() != null
          ? Room.BEING_MADE
          : Room.LEFT;
    }
    return store.isOverrun() ? Room.OVERRUN : store.isFull() ? Room.FULL : Room.LEFT;
  }

  /** Returns whether it started work, for which storage must be polled, or stopped early. */
  private boolean read() {
    int count = 0;
    while (count < MESSAGES_A_STEP && !clearing && !unread.isEmpty()) {
      ByteBuf bytes = unread.getFirst().bytes;
      if (closed || !bytes.isReadable()) {
        flushing.add(unread.removeFirst());
        continue;
      }
      ToBackupCodec.read(bytes, scratch, this);
      count++;
    }
    return count > 0;
  }

  private @Nullable Session sessionOf(int partition) {
    Session session = backups.sessionOf(partition);
    return session != null && session.link == this ? session : null;
  }

  /** Holds the frame's ack back until all that storage has been given so far is flushed. */
  private void awaitFlush(Frame frame) {
    frame.unflushed++;
    shard
        .store()
        .afterFlush(succeeded -> {
          if (!succeeded) {
            hangUp();
          }
          frame.unflushed--;
        });
  }

  // Messages

  @Override
  public void open(
      int number,
      int partition,
      int epoch,
      Stamp primaryMark,
      Stamp oldestUsefulMark,
      Stamp copiedThrough) {
    Session session = new Session(this, number, partition, epoch);
    if (!backups.open(session)) {
      out.refuse(number, partition);
      return;
    }
    awaitFlush(unread.getFirst()); // What it holds already counts as the primary's from now.
    Stamp mark = backups.markOf(partition, copiedThrough);
    if (oldestUsefulMark.isAfter(mark)) {
      out.needsCopy(number, partition);
    } else {
      out.opened(number, partition, mark);
      reports
          .computeIfAbsent(number, _ -> new Report(shard, number, out))
          .add(session, Stamp.earlier(mark, primaryMark));
    }
  }

  @Override
  public void askReport(int number) {
    Report report = reports.get(number);
    if (report == null) {
      out.pageEnd(number, true);
    } else {
      report.askPage();
    }
  }

  @Override
  public void wipe(int partition, Stamp stamp) {
    Session session = sessionOf(partition);
    Assignment assignment = shard.assignment(partition);
    if (session == null || assignment == null) {
      return;
    }
    // The map must not promote a copy that is half made.
    if (assignment.inSync().contains(shard.nodeId())
        || assignment.stale().contains(shard.nodeId())) {
      backups.refuse(session);
    } else {
      session.isSettled = false;
      clear(
          session,
          Clearing.drop(partition, stamp, () -> session.isOpen),
          () -> backups.onWiped(session));
    }
  }

  @Override
  public void version(Version version) {
    Session session = sessionOf(shard.partitionOf(version.key()));
    if (session == null) {
      return;
    }
    session.lastSequence = Math.max(session.lastSequence, version.sequence());
    if (version.kind() == RecordKind.TRUNCATION) {
      DirectBuffer set = version.truncatedSet();
      clear(
          session,
          Clearing.install(session.partition, set, version.stamp(), () -> session.isOpen),
          () -> session.onTruncated(set));
    } else {
      (idleInstalls.isEmpty() ? new Install() : idleInstalls.removeLast())
          .start(session, version, unread.getFirst());
    }
  }

  /**
   * It overtakes the installs that are under way, since those may wait for evictions whose
   * tombstones come after it.
   */
  private void clear(Session session, Clearing order, Runnable onCleared) {
    Frame frame = unread.getFirst();
    clearing = true;
    shard
        .store()
        .clear(
            order.then(outcome -> {
              clearing = false;
              if (outcome == Outcome.OK) {
                onCleared.run();
              } else {
                backups.refuse(session);
              }
              awaitFlush(frame);
            }));
  }

  @Override
  public void settle(int partition) {
    Session session = sessionOf(partition);
    if (session != null) {
      session.isSettled = true;
    }
  }

  @Override
  public void close(int partition) {
    Session session = sessionOf(partition);
    if (session != null) {
      backups.close(session);
    }
  }

  @Override
  public void fetch(int request, Digest key) {
    if (shard.owns(shard.partitionOf(key))) {
      shard.store().execute(new Fetch(request, key, out));
    } else {
      out.fetched(request, null);
    }
  }

  @Override
  public void evicted(int request, boolean isGone) {
    Copies.Verdict verdict = evictions.remove(request);
    if (verdict != null) {
      verdict.onEnded(isGone);
    }
  }

  @Override
  public void wasRead(Digest key) {
    if (shard.owns(shard.partitionOf(key))) {
      shard.store().noteRead(key);
    }
  }

  /** A client has read a key on this copy. */
  void onRead(Digest key) {
    if (shard.store().noteRead(key)) {
      out.wasRead(key);
    }
  }

  void askToEvict(Digest key, Stamp version, boolean isAwaited, Copies.Verdict verdict) {
    evictions.put(++lastEviction, verdict);
    out.evict(lastEviction, key, version, isAwaited);
  }

  /** One version on its way into storage. Reused. */
  private final class Install implements Operation {
    private final Version version = new Version();
    private @Nullable Session session;
    private @Nullable Frame frame;
    private long arrival;

    void start(Session of, Version arrived, Frame in) {
      session = of;
      frame = in;
      version.set(arrived);
      arrival = of.beginInstall();
      in.unflushed++;
      shard.store().execute(this);
    }

    @Override
    public Digest key() {
      return version.key();
    }

    /**
     * A later primary has been told what this copy holds, so it must not change behind its back.
     */
    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      Session of = requireNonNull(session);
      if (!of.isOpen || of.wasWipedAfter(arrival)) {
        return;
      }
      version.install(change);
      if (of.wasTruncatedAfter(arrival, version.setName())) {
        change.delete(); // Not nothing, as this copy may hold an older version in another set.
      } else if (mayAwaitEvictions(of)) {
        change.bindToCapacity();
      }
    }

    /** A new primary evicts nothing until its in-sync copies have all that it has. */
    private boolean mayAwaitEvictions(Session of) {
      return shard.rules().evicts()
          && (of.isSettled
              || !requireNonNull(shard.assignment(of.partition)).inSync().contains(shard.nodeId()));
    }

    @Override
    public void finish(Outcome outcome) {
      if (outcome != Outcome.OK) {
        backups.refuse(requireNonNull(session));
      }
      requireNonNull(session).endInstall();

      requireNonNull(frame).unflushed--;
      idleInstalls.add(this);
    }
  }

  // Ending

  void tick() {
    if (shard.nowNanos() - lastFrameNanos > SILENCE_NANOS || !shard.store().isServing()) {
      hangUp();
    }
  }

  void hangUp() {
    if (!closed) {
      wire.close();
      onClosed();
    }
  }

  @Override
  public void onClosed() {
    closed = true;
    backups.onClosed(this);
    reports.values().forEach(Report::close);
    reports.clear();
    evictions.values().forEach(verdict -> verdict.onEnded(false));
    evictions.clear();
  }

  boolean isDrained() {
    return closed && unread.isEmpty() && flushing.isEmpty();
  }

  void free() {
    hangUp();
    Stream.concat(unread.stream(), flushing.stream()).forEach(frame -> frame.bytes.release());
    ReferenceCountUtil.release(out.finish());
  }
}
