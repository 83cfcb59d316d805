package dev.ramjet.server.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.map.Place;
import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.Field;
import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Reply;
import dev.ramjet.protocol.ReplyView;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.server.job.JobStatus;
import dev.ramjet.server.job.Shares;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.users.Session;
import dev.ramjet.storage.access.Scan;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs ops on every record that a scan or query finds, in this node's {@link Shares share} of the
 * partitions. It stands in for a connection: it reads a {@link ScanCall}'s replies, and sends an
 * ordinary write for each, so it follows partitions that move. Home shard only.
 *
 * <p>A write can move a record ahead in a range of an index, where it would be found again. So a
 * range's records are all found before the first is written. If they are too many for that, the job
 * goes through the whole set instead, in the order of the digests, which no write changes.
 */
final class BackgroundJob implements Caller, Replies {
  private static final int MOST_GATHERED = 32 << 10;
  private static final int MOST_WRITES_AT_ONCE = 128;
  private static final long BUDGET_BYTES = 16 << 20;

  private static final Refusal UNCLAIMED =
      new Refusal(
          ResultCode.PARTITION_UNAVAILABLE,
          "the nodes could not agree on their shares of the job; start it again when most seeds are up");

  private record Target(Digest key, String set) {}

  private final Caller origin;
  private final Namespace namespace;
  private final ScanRequest request;
  private final JobStatus status;
  private final Consumer<@Nullable Refusal> onEnd;
  private final Pacer pacer;
  private final Account account = new Account(new BufferBudget(BUDGET_BYTES));

  private final LinkedHashSet<Target> targets = new LinkedHashSet<>();
  private final ArrayDeque<RecordCall> writes = new ArrayDeque<>();
  private final ByteBuf message = Unpooled.buffer();
  private final ReplyView row = new ReplyView();

  private BitSet partitions = new BitSet();
  private boolean isClaiming;
  private boolean hasClaimedRest;
  private @Nullable ScanCall source;
  private boolean gathers;
  private boolean overflowed;
  private long written;
  private boolean awake;
  private @Nullable Refusal failure;

  BackgroundJob(
      Caller origin,
      Namespace namespace,
      ScanRequest request,
      JobStatus status,
      Consumer<@Nullable Refusal> onEnd) {
    this.origin = origin;
    this.namespace = namespace;
    this.request = request;
    this.status = status;
    this.onEnd = onEnd;
    pacer = new Pacer(this, request.recordsPerSecond(), status.quota());
  }

  /** The call that starts it after its connection's earlier requests, and answers at once. */
  Call starter() {
    return out -> {
      Refusal refusal = checkOps();
      if (refusal == null) {
        start();
      } else {
        onEnd.accept(refusal);
      }
      out.writeLast(refusal);
      return true;
    };
  }

  private @Nullable Refusal checkOps() {
    request.writeUpdate(message.clear(), request.set(), new Digest(0, 0, 0));
    Request sample = new Request();
    Refusal refusal = sample.parse(message, 0, message.writerIndex());
    return refusal != null ? refusal : home().validator().validate(sample);
  }

  private void start() {
    Replicator replicator = namespace.on(home().shard());
    BitSet own = new BitSet();
    for (Place place : replicator.places()) {
      if (replicator.isSelf(place.primary())) {
        own.or(place.partitions());
      }
    }
    workOn(home().services().shares().claimOwn(status, own));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
  private void workOn(CompletableFuture<BitSet> claim) {
    isClaiming = true;
    claim.whenComplete(
        (won, lost) -> home().shard().run(() -> onClaimed(lost == null ? won : null)));
  }

  private void onClaimed(@Nullable BitSet won) {
    isClaiming = false;
    if (won == null) {
      failure = UNCLAIMED;
      hasClaimedRest = true;
    } else if (!won.isEmpty()) {
      partitions = won;
      IndexRange range = request.range();
      gathers = range != null && !Arrays.equals(range.lowest(), range.highest());
      read(range == null ? wholeSet() : IndexStretch.of(range, partitions, List.of()));
    }
    wake();
  }

  private Stretch wholeSet() {
    return new TagStretch(partitions.stream().mapToObj(id -> new Scan.Start(id, null)).toList());
  }

  private void read(Stretch stretch) {
    source = new ScanCall(this, namespace, request, stretch, status, _ -> {});
  }

  private void step() {
    awake = false;
    if (status.hasEnded() || isClaiming) {
      return;
    }
    while (!writes.isEmpty() && writes.getFirst().advance(this)) {
      writes.remove();
    }
    if (source != null && (gathers || targets.size() < MOST_WRITES_AT_ONCE)) {
      if (source.advance(this)) {
        onSourceEnd();
      }
    }
    Refusal stop = status.whyStopped();
    if (stop != null) {
      failure = stop;
      targets.clear();
    }
    while (!gathers && !targets.isEmpty() && mayWrite()) {
      write(targets.removeFirst());
    }
    if (source == null && targets.isEmpty() && writes.isEmpty()) {
      onShareDone(stop != null);
    } else if (stop != null && writes.isEmpty()) {
      pacer.after(TimeUnit.MILLISECONDS.toNanos(10), () -> {});
    }
  }

  private void onShareDone(boolean isStopped) {
    if (hasClaimedRest || isStopped) {
      onEnd.accept(failure);
    } else {
      hasClaimedRest = true;
      workOn(home().services().shares().claimRest(status));
    }
  }

  private void onSourceEnd() {
    source = null;
    gathers = false;
    if (overflowed) {
      overflowed = false;
      targets.clear();
      read(wholeSet());
      wake();
    }
  }

  private boolean mayWrite() {
    return writes.size() < MOST_WRITES_AT_ONCE
        && (writes.isEmpty() || account.hasRoomBeside(writes.size()))
        && !pacer.isAheadWith(written);
  }

  private void write(Target target) {
    request.writeUpdate(message.clear(), target.set().getBytes(ISO_8859_1), target.key());
    RecordCall call = home().takeCall();
    call.start(this, call.parse(this, message, 0, message.writerIndex()));
    writes.add(call);
    written++;
    status.quota().chargeScanned(1);
    wake();
  }

  /** Records that the scan has found. */
  @Override
  public void writePart(ByteBuf messages, @Nullable Refusal refusal) {
    for (int at = 0; row.parse(messages, at, messages.writerIndex()); at = row.end()) {
      Digest key = row.digest();
      if (key != null && !overflowed) {
        targets.add(new Target(key, new String(row.copyField(Field.SET), ISO_8859_1)));
      }
    }
    overflowed |= gathers && targets.size() > MOST_GATHERED;
  }

  @Override
  public void writeLast(@Nullable Refusal refusal) {
    failure = refusal == null || overflowed ? failure : refusal;
  }

  /** The answer to one write. */
  @Override
  public void writeFrame(int type, ByteBuf body, @Nullable Refusal refusal) {
    switch (Reply.resultOf(body, 0)) {
      case OK -> status.countSucceeded(1);
      case FILTERED_OUT, KEY_NOT_FOUND -> status.countFiltered();
      case TIMEOUT, PARTITION_UNAVAILABLE, SERVER_FULL, SERVER_ERROR -> {
        status.countFailed();
        failure = refusal == null ? failure : refusal;
      }
      default -> status.countFailed();
    }
  }

  @Override
  public Workbench home() {
    return origin.home();
  }

  @Override
  public Session session() {
    return origin.session();
  }

  @Override
  public Account account() {
    return account;
  }

  @Override
  public InetSocketAddress localAddress() {
    return origin.localAddress();
  }

  @Override
  public InetSocketAddress remoteAddress() {
    return origin.remoteAddress();
  }

  @Override
  public boolean isBatch() {
    return true;
  }

  @Override
  public boolean isPeer() {
    return false;
  }

  /** No write is under way while it gathers, so this ends only the scan. */
  @Override
  public boolean isClosed() {
    return overflowed;
  }

  @Override
  public void switchToEnvelopes() {}

  @Override
  public void wake() {
    if (!awake) {
      awake = true;
      home().shard().run(this::step);
    }
  }
}
