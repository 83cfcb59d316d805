package dev.ramjet.server.command;

import static java.util.Objects.requireNonNull;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Reply;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.metrics.Stage;
import dev.ramjet.server.metrics.Stopwatch;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.record.CurrentRecord;
import dev.ramjet.server.record.RecordEvaluator;
import dev.ramjet.server.record.RequestValidator;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Wait;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import io.netty.buffer.ByteBuf;
import java.lang.System.Logger.Level;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request on one record, alone or as a batch's row. It is checked at home, run on the shard that
 * owns the key, and comes home with its reply. One thread has it at a time. Reused, so that the
 * usual request allocates nothing.
 */
final class RecordCall implements Call, KeyRequest, Forwarding.Origin, AutoCloseable {
  /** Checking megabytes of nested collections takes tens of milliseconds, so a helper does it. */
  private static final int LARGE_OPS_BYTES = 256 << 10;

  private enum State {
    VALIDATING,
    RUNNING,
    DEFERRED,
    ANSWERED
  }

  private final Workbench home;
  private final Request request = new Request();
  private final Digest key = new Digest();
  private final CallBuffer frame = new CallBuffer();
  private final CallBuffer reply = new CallBuffer();
  private final Stopwatch watch = new Stopwatch();
  private final Runnable runAtOwner = this::runAtOwner;
  private final Runnable execute = this::execute;
  private final Runnable arriveHome = this::arriveHome;

  private @Nullable Caller caller;
  private @Nullable Namespace namespace;
  private Workbench owner;

  /** The home shard's view. The owner reports through the fields below it. */
  private State state = State.ANSWERED;

  private boolean deferred;
  private boolean secondTry;
  private boolean readTouches;
  private boolean holdsRelayPlace;
  private int chargedBytes;
  private @Nullable Refusal refused;
  private @Nullable Forwarding forwarding;

  RecordCall(Workbench home) {
    this.home = home;
    owner = home;
  }

  Request request() {
    return request;
  }

  /** Copies a message out of the connection's buffer, and points {@link #request} at the copy. */
  @Nullable Refusal parse(Caller from, ByteBuf buffer, int offset, int length) {
    caller = from;
    from.account().charge(length);
    return request.parse(frame.bytes().writeBytes(buffer, offset, length), 0, length);
  }

  /** Starts the request that {@link #request} has been pointed at, unless parsing refused it. */
  void start(Caller from, @Nullable Refusal refusal) {
    watch.start(home.shard().clock().nowNanos());
    caller = from;
    deferred = false;
    secondTry = false;
    readTouches = true;
    forwarding = null;
    if (from.isBatch()) {
      request.markAsBatch();
    }
    if (refusal != null || from.isPeer()) {
      run(refusal);
    } else if (request.opsBytes() < LARGE_OPS_BYTES) {
      run(home.validator().validate(request));
    } else {
      state = State.VALIDATING;
      home.services().shards().runBlocking(this::validateElsewhere);
    }
  }

  private void validateElsewhere() {
    Refusal refusal;
    try (RequestValidator validator = new RequestValidator()) {
      refusal = validator.validate(request);
    }
    home.shard()
        .run(() -> {
          run(refusal);
          requireNonNull(caller).wake();
        });
  }

  private void run(@Nullable Refusal invalid) {
    namespace = invalid == null ? home.services().namespaces().of(request) : null;
    if (namespace == null) {
      Refusal refusal = Objects.requireNonNullElse(invalid, Outcomes.NO_SUCH_NAMESPACE);
      home.reject(refusal);
      refused = refusal;
      Reply.writeResult(reply.bytes(), request.rowIndex(), refusal.code());
      state = State.ANSWERED;
      return;
    }
    key.set(request.digestFirst(), request.digestSecond(), request.digestThird());
    owner = home.ofShard(namespace.store().shardOf(key));
    state = State.RUNNING;
    home.runOn(owner, runAtOwner);
  }

  /** A later request on the same key must not reach storage first. */
  @Override
  public boolean runsAlone() {
    return state == State.VALIDATING;
  }

  // On the owner

  private Replicator replicator() {
    return requireNonNull(namespace).on(owner.shard());
  }

  private void runAtOwner() {
    if (priority() == Priority.BATCH) {
      owner.shard().runAsBatch(execute);
    } else {
      owner.arrivals().add(this);
    }
  }

  void announce() {
    replicator().announce(this);
  }

  void runInGroup() {
    replicator().store().lookahead().run();
    execute();
  }

  private void execute() {
    replicator().execute(this);
  }

  @Override
  public Priority priority() {
    return request.has(MessageFlags.BATCH_PRIORITY) ? Priority.BATCH : Priority.INTERACTIVE;
  }

  @Override
  public Level level() {
    return request.has(MessageFlags.WRITE)
        ? Level.WRITE
        : request.has(MessageFlags.ANY_COPY)
            ? Level.ANY_COPY
            : request.has(MessageFlags.LINEARIZE) ? Level.LINEARIZED : Level.READ;
  }

  @Override
  public Digest key() {
    return key;
  }

  @Override
  public void decide(@Nullable StoredRecord record, Change change) {
    Account account = requireNonNull(caller).account();
    dropReply();
    if (deferred || (!secondTry && account.hasDeferredCalls())) {
      defer(account);
      return;
    }
    RecordEvaluator.Effect effect = evaluate(owner.view(record));
    if (effect == RecordEvaluator.Effect.STORE && lacksKeyForOrder(record)) {
      dropReply();
      noteRefusal(Outcomes.KEY_NEEDED);
      Reply.writeResult(reply.bytes(), request.rowIndex(), Outcomes.KEY_NEEDED.code());
      return;
    }
    int replyBytes = reply.bytes().writerIndex();
    if (!secondTry && !account.fits(replyBytes)) {
      dropReply();
      defer(account);
      return;
    }
    chargedBytes = replyBytes;
    account.chargeReply(replyBytes);
    switch (effect) {
      case STORE -> owner.store(request, record, change);
      case DELETE -> change.delete();
      case NOTHING -> noteRefusal(owner.evaluator().refusal());
    }
  }

  /** Ordered scans would pass over the record in silence. */
  private boolean lacksKeyForOrder(@Nullable StoredRecord record) {
    return (record == null || record.label().kind() == RecordKind.DAMAGED)
        && request.userKeyLength() == 0
        && requireNonNull(namespace).indexesOn(owner.shard()).isOrdered(request);
  }

  private RecordEvaluator.Effect evaluate(CurrentRecord current) {
    Namespace in = requireNonNull(namespace);
    RecordEvaluator evaluator = owner.evaluator();
    long nowMillis = replicator().store().nowMillis();
    int defaultTtl = in.config().defaultTtlSeconds();
    return readTouches
        ? evaluator.evaluate(request, current, nowMillis, defaultTtl, reply.bytes())
        : evaluator.evaluateWithoutReadTouch(
            request, current, nowMillis, defaultTtl, reply.bytes());
  }

  @Override
  public void onWait(Wait wait) {
    enter(Stage.of(wait));
  }

  private void enter(Stage stage) {
    if (!watch.isIn(stage)) {
      watch.enter(stage, owner.meter().of(requireNonNull(namespace)));
    }
  }

  private void defer(Account account) {
    account.countDeferred(deferred ? 0 : 1);
    deferred = true;
  }

  @Override
  public void finish(Outcome outcome) {
    if (outcome != Outcome.DEVICE_FULL || !readsAgainWithoutTouch()) {
      end(Outcomes.refusalOf(outcome));
    }
  }

  /** A read that only wished to renew a TTL must not fail for want of room or of copies. */
  private boolean readsAgainWithoutTouch() {
    boolean again = readTouches && !request.has(MessageFlags.WRITE);
    if (again) {
      readTouches = false;
      execute(); // At once, so that no later call on its key comes first.
    }
    return again;
  }

  private void end(@Nullable Refusal refusal) {
    if (refusal != null && !deferred) {
      dropReply();
      noteRefusal(refusal);
      Reply.writeResult(reply.bytes(), request.rowIndex(), refusal.code());
    }
    enter(Stage.QUEUE);
    owner.runOn(home, arriveHome);
  }

  @Override
  public void turnAway(Detour detour) {
    if (detour == Detour.NOT_PRIMARY && !deferred && !requireNonNull(caller).isPeer()) {
      dropReply();
      forward(requireNonNull(caller).account());
    } else if (detour != Detour.TOO_FEW_COPIES || !readsAgainWithoutTouch()) {
      end(Outcomes.refusalOf(detour));
    }
  }

  /**
   * A relayed reply cannot be dropped and fetched again, so few that may be large are awaited at
   * once.
   */
  private void forward(Account account) {
    if (forwarding == null) {
      holdsRelayPlace =
          request.has(MessageFlags.READ)
              && !secondTry
              && !account.hasDeferredCalls()
              && account.takeRelayPlace();
      if (!secondTry
          && (account.hasDeferredCalls() || (request.has(MessageFlags.READ) && !holdsRelayPlace))) {
        defer(account);
        end(null);
        return;
      }
      forwarding = new Forwarding(owner, replicator(), request, this);
    }
    enter(Stage.FORWARDING);
    forwarding.send();
  }

  @Override
  public void retry() {
    if (requireNonNull(caller).isClosed()) {
      refuse(Outcomes.NOT_PRIMARY);
    } else {
      runAtOwner();
    }
  }

  @Override
  public void refuse(Refusal refusal) {
    end(refusal);
  }

  @Override
  public void onRelayed(ByteBuf message, @Nullable Refusal refusal) {
    chargedBytes = message.readableBytes();
    requireNonNull(caller).account().chargeReply(chargedBytes);
    refused = refusal;
    Reply.writeRelayed(reply.bytes(), request.rowIndex(), message);
    end(null);
  }

  private void noteRefusal(@Nullable Refusal refusal) {
    refused = refusal;
    if (refusal != null && !refusal.equals(Outcomes.NOT_PRIMARY)) {
      long recordBytes = owner.evaluator().refusedRecordBytes();
      home.services().refusals().note(refusal, requireNonNull(namespace), recordBytes);
    }
  }

  private void dropReply() {
    requireNonNull(caller).account().chargeReply(-chargedBytes);
    chargedBytes = 0;
    refused = null;
    reply.reset();
  }

  // At home again

  private void arriveHome() {
    state = deferred ? State.DEFERRED : State.ANSWERED;
    Caller from = requireNonNull(caller);
    if (holdsRelayPlace) {
      holdsRelayPlace = false;
      from.account().giveRelayPlace();
    }
    if (secondTry) {
      from.account().countDeferred(-1);
    }
    from.wake();
  }

  @Override
  public boolean mayOvertake() {
    return state == State.ANSWERED;
  }

  @Override
  public boolean advance(Replies out) {
    Caller from = requireNonNull(caller);
    if (state == State.DEFERRED && from.isClosed()) {
      state = State.ANSWERED;
    } else if (state == State.DEFERRED && from.account().mayGrow()) {
      state = State.RUNNING;
      deferred = false;
      secondTry = true;
      home.runOn(owner, runAtOwner);
    }
    if (state != State.ANSWERED) {
      return false;
    }
    if (request.isBatchRow()) {
      out.writePart(reply.bytes(), refused);
    } else {
      out.writeFrame(Frame.TYPE_MESSAGE, reply.bytes(), refused);
    }
    count(from);
    from.account().noteReply(reply.bytes().writerIndex());
    dropReply();
    discard();
    return true;
  }

  /** The node that passed a request on counts it, and one that its client gave up has no result. */
  private void count(Caller from) {
    if (namespace != null && !from.isPeer() && reply.bytes().writerIndex() > 0) {
      ResultCode result = Reply.resultOf(reply.bytes(), 0);
      home.meter().countAnswer(namespace, request, result, watch, from.remoteAddress());
    }
  }

  /** Gives the call back for reuse. */
  void discard() {
    requireNonNull(caller).account().charge(-frame.bytes().writerIndex());
    caller = null;
    frame.reset();
    home.giveBack(this);
  }

  @Override
  public void close() {
    frame.close();
    reply.close();
  }
}
