package dev.ramjet.cluster.primary;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.replica.Lease;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Room;
import dev.ramjet.cluster.stream.ToBackup;
import dev.ramjet.cluster.stream.ToBackupCodec;
import dev.ramjet.cluster.stream.ToPrimary;
import dev.ramjet.cluster.stream.ToPrimaryCodec;
import dev.ramjet.cluster.stream.Version;
import dev.ramjet.cluster.stream.Wire;
import dev.ramjet.storage.eviction.Evictor;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stream to one shard of one run of another node. It is dialed again whenever it breaks. */
final class BackupLink implements Wire.Listener, ToPrimary {
  /** Writers wait while this much is unanswered, which is how a slow backup slows them down. */
  private static final long WINDOW_BYTES = 4 << 20;

  /** What a backup has missed gets only the start of the window, so that new writes go first. */
  private static final long FILLING_WINDOW_BYTES = 1 << 20;

  private static final long SILENCE_NANOS = Duration.ofMillis(1500).toNanos();
  private static final long REDIAL_NANOS = Duration.ofMillis(100).toNanos();

  /** A backup is prompt once it has flushed each frame this quickly, for so long. */
  private static final long PROMPT_NANOS = Duration.ofMillis(100).toNanos();

  private static final long PROBATION_NANOS = Duration.ofMillis(500).toNanos();

  private record Sent(long through, int bytes, long atNanos) {}

  private final LocalShard shard;
  private final Primaries primaries;
  private final int peerShard;
  private final ToBackupCodec out;
  private final ArrayDeque<Sent> unreceived = new ArrayDeque<>();
  private final ArrayDeque<Sent> unflushed = new ArrayDeque<>();
  private final Filling filling;
  private Member peer;
  private @Nullable Wire wire;
  private long unflushedBytes;
  private long receivedThrough;
  private long flushedThrough;
  private long leaseFromNanos;
  private long progressNanos;
  private long lateAtNanos;
  private long redialNanos;
  private int peerMapVersion;
  private Room room = Room.LEFT;
  private boolean urgent;

  BackupLink(LocalShard shard, Primaries primaries, Member peer, int peerShard) {
    this.shard = shard;
    this.primaries = primaries;
    this.peer = peer;
    this.peerShard = peerShard;
    out = new ToBackupCodec(shard.allocator());
    filling = new Filling(shard, primaries, this);
    progressNanos = lateAtNanos = redialNanos = shard.nowNanos();
  }

  Member peer() {
    return peer;
  }

  void setPeer(Member sameRun) {
    if (!peer.isRunning() && sameRun.isRunning()) {
      progressNanos = shard.nowNanos();
    }
    peer = sameRun;
  }

  String peerId() {
    return peer.id();
  }

  Filling filling() {
    return filling;
  }

  ToBackup out() {
    return out;
  }

  /** Makes it send a frame at the end of this turn, which the backup answers on arrival. */
  void hurry() {
    urgent = true;
  }

  boolean isConnected() {
    return wire != null;
  }

  boolean isCongested() {
    return unflushedBytes + out.bytes() > WINDOW_BYTES;
  }

  boolean hasRoomForFilling() {
    return unflushedBytes + out.bytes() < FILLING_WINDOW_BYTES;
  }

  /** Whether the backup has flushed nothing, not even an empty frame, for too long. */
  boolean isSilent() {
    return shard.nowNanos() - progressNanos > SILENCE_NANOS;
  }

  /** Whether it is half way to silent. */
  boolean isFading() {
    return shard.nowNanos() - progressNanos > SILENCE_NANOS / 2;
  }

  boolean isPrompt() {
    long nowNanos = shard.nowNanos();
    return nowNanos - lateAtNanos > PROBATION_NANOS
        && (unflushed.isEmpty() || nowNanos - unflushed.getFirst().atNanos() < PROMPT_NANOS);
  }

  boolean holdsLeaseAt(long nowNanos) {
    return nowNanos - leaseFromNanos < Lease.TRUSTED_NANOS;
  }

  long receivedThrough() {
    return receivedThrough;
  }

  long flushedThrough() {
    return flushedThrough;
  }

  /** 0 until it has answered on this connection. */
  int peerMapVersion() {
    return peerMapVersion;
  }

  boolean isFull() {
    return room == Room.FULL || isOverrun();
  }

  boolean isOverrun() {
    return room == Room.OVERRUN;
  }

  // Sending

  boolean hasFrame() {
    return wire != null && (urgent || out.isWorthSending());
  }

  void send(Stamp commit) {
    long through = shard.store().stamps().next();
    ByteBuf frame = out.finish(new ToBackupCodec.Header(through, commit, urgent));
    urgent = false;
    Sent sent = new Sent(through, frame.readableBytes(), shard.nowNanos());
    unreceived.add(sent);
    unflushed.add(sent);
    unflushedBytes += sent.bytes();
    requireNonNull(wire).send(frame);
  }

  /**
   * @param pausedNanos how long this shard did not run, which the backup is not to blame for
   */
  void tick(Wire.Dialer dialer, long pausedNanos) {
    long nowNanos = shard.nowNanos();
    progressNanos =
        pausedNanos > 0
            ? Math.min(progressNanos + pausedNanos - nowNanos, 0) + nowNanos
            : progressNanos;
    if (wire != null
        && isSilent()
        && !unflushed.isEmpty()
        && nowNanos - unflushed.getFirst().atNanos() > SILENCE_NANOS) {
      hangUp();
    }
    if (wire == null && peer.isRunning() && nowNanos - redialNanos >= 0) {
      wire = dialer.dial(peer, peerShard, this);
    }
    hurry();
  }

  void hangUp() {
    if (wire != null) {
      wire.close();
      onClosed();
    }
  }

  @Override
  public void onClosed() {
    wire = null;
    redialNanos = shard.nowNanos() + REDIAL_NANOS;
    peerMapVersion = 0;
    room = Room.LEFT;
    unreceived.clear();
    unflushed.clear();
    unflushedBytes = 0;
    filling.onDisconnected();
    primaries.onDisconnected(this);
    out.discard();
  }

  void free() {
    filling.onDisconnected();
    out.discard();
  }

  // Receiving

  @Override
  public void onFrame(ByteBuf frame) {
    try {
      while (frame.isReadable() && wire != null) {
        ToPrimaryCodec.read(frame, this);
      }
    } finally {
      frame.release();
    }
    primaries.releaseAcked(); // Now, so that the replies leave in this turn.
  }

  @Override
  public void ack(long received, long flushed, int mapVersion, Room roomNow) {
    while (!unreceived.isEmpty() && unreceived.getFirst().through() <= received) {
      Sent sent = unreceived.removeFirst();
      receivedThrough = sent.through();
      leaseFromNanos = sent.atNanos();
    }
    while (!unflushed.isEmpty() && unflushed.getFirst().through() <= flushed) {
      Sent sent = unflushed.removeFirst();
      flushedThrough = sent.through();
      unflushedBytes -= sent.bytes();
      progressNanos = shard.nowNanos();
      lateAtNanos = progressNanos - sent.atNanos() > PROMPT_NANOS ? progressNanos : lateAtNanos;
    }
    primaries.onAck(mapVersion != peerMapVersion);
    peerMapVersion = mapVersion;
    room = roomNow;
    progressNanos = room == Room.BEING_MADE ? shard.nowNanos() : progressNanos;
  }

  private Optional<Follower> followerIn(int session, int partition) {
    return Optional.ofNullable(primaries.reignOf(partition))
        .map(reign -> reign.followerOn(this))
        .filter(follower -> follower.session == session);
  }

  @Override
  public void opened(int session, int partition, Stamp mark) {
    filling.catchUp(session).ifPresent(catchUp -> catchUp.onOpened(partition, mark));
  }

  @Override
  public void needsCopy(int session, int partition) {
    followerIn(session, partition).ifPresent(primaries::requireCopy);
  }

  @Override
  public void holds(int session, Digest key, RecordKind kind, Stamp stamp) {
    filling.catchUp(session).ifPresent(catchUp -> catchUp.onHeld(key, kind, stamp));
  }

  @Override
  public void newest(int session, int partition, Stamp stamp) {
    filling.catchUp(session).ifPresent(catchUp -> catchUp.onNewest(partition, stamp));
  }

  @Override
  public void pageEnd(int session, boolean isLast) {
    filling.catchUp(session).ifPresent(catchUp -> catchUp.onPageEnd(isLast));
  }

  @Override
  public void refuse(int session, int partition) {
    followerIn(session, partition).ifPresent(follower -> follower.onClosed(shard.nowNanos()));
  }

  @Override
  public void fetched(int request, @Nullable Version version) {
    primaries.mender().onFetched(request, version);
  }

  @Override
  public void damaged(Digest key) {
    primaries.mender().writeAgain(key);
  }

  /**
   * A copy that is still being filled may hold a version that is long gone here, so it gets a
   * tombstone whatever this one holds.
   */
  @Override
  public void evict(int request, Digest key, Stamp version, boolean isAwaited) {
    Evictor evictor = shard.store().evictor();
    int partition = shard.partitionOf(key);
    Reign reign = primaries.reignOf(partition);
    Follower follower = reign == null ? null : reign.followerOn(this);
    if (evictor == null || follower == null || !follower.getsWrites()) {
      out.evicted(request, false);
      return;
    }
    Wire asker = wire;
    evictor.evict(
        key,
        follower.state == Follower.State.WHOLE ? version : null,
        () -> primaries.acceptsEvictions(partition, isAwaited),
        isGone -> {
          if (Objects.equals(wire, asker)) {
            out.evicted(request, isGone);
          }
        });
  }

  @Override
  public void wasRead(Digest key) {
    Reign reign = primaries.reignOf(shard.partitionOf(key));
    if (reign != null) {
      reign.onRead(key);
    }
  }
}
