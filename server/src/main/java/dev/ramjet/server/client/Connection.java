package dev.ramjet.server.client;

import dev.ramjet.protocol.Envelope;
import dev.ramjet.server.command.Account;
import dev.ramjet.server.command.Call;
import dev.ramjet.server.command.Caller;
import dev.ramjet.server.command.Dispatcher;
import dev.ramjet.server.command.Workbench;
import dev.ramjet.server.metrics.PacingCause;
import dev.ramjet.server.shard.Fatal;
import dev.ramjet.server.users.Session;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.InetSocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's connection. Its requests run concurrently. Plain frames have no request ids, so they
 * are answered in order; envelopes are answered as their calls end.
 *
 * <p>Everything here is bounded, and each bound pushes back on the one before it: a socket that the
 * client does not read holds up the oldest call, a full queue of calls leaves frames in the inbox,
 * and a full inbox stops the reading of the socket.
 */
final class Connection extends ChannelInboundHandlerAdapter implements Caller {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final int MOST_CALLS = 128;

  /** For a connection that stands for all of a client's threads, while its shard has room. */
  private static final int MOST_ENVELOPED_CALLS = 1024;

  private static final int MOST_UNREAD_BYTES = 64 << 10;

  /** How much request a connection may start before the others get their turn. */
  static final int WORK_BYTES_A_TURN = 512 << 10;

  /** How many of its shard's rounds a client may take to sign in: about ten seconds. */
  private static final int MOST_ROUNDS_UNKNOWN = 5;

  private final Channel channel;
  private final boolean isPeer;
  private final InetSocketAddress localAddress;
  private final InetSocketAddress remoteAddress;
  private final ShardConnections shard;
  private final Account account;
  private final Session session;
  private final Inbox inbox;

  private final Outbox outbox;
  private final Dispatcher dispatcher;
  private final FrameReader frames;
  private final Calls calls = new Calls();

  /** It waits behind no call, since the calls may be stuck for the very reason that it tells of. */
  private @Nullable Call push;

  private @Nullable PacingCause pacing;

  private boolean reading = true;
  private boolean awake;
  private boolean closed;
  private int roundsUnknown;

  /** How much the client has sent or taken since {@link #isStalling} last looked. */
  private long progressBytes;

  Connection(Channel channel, ShardConnections shard, boolean isPeer) {
    this.isPeer = isPeer;
    this.channel = channel;
    this.shard = shard;
    localAddress = (InetSocketAddress) channel.localAddress();
    // A socket that its client has reset already may have none.
    remoteAddress =
        Objects.requireNonNullElse(
            (InetSocketAddress) channel.remoteAddress(), new InetSocketAddress(0));
    session = new Session(shard.workbench().services().guard(), remoteAddress.getAddress(), isPeer);
    account = new Account(shard.budget());
    inbox = new Inbox(account);

    outbox = new Outbox(channel, account, shard.deflater());
    dispatcher = new Dispatcher(this, this::add);
    frames = new FrameReader(this, outbox, dispatcher);
    if (isPeer) {
      outbox.switchToEnvelopes();
    }
  }

  private void add(Call call) {
    calls.add(call, frames.requestId(), frames.asksForCompression());
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    home().shard().clock().advance();
    ByteBuf received = (ByteBuf) message;
    progressBytes += received.readableBytes();
    inbox.add(received);
    startCalls();
    if (!awake && home().hasGroupOfArrivals()) {
      // What ends at once frees its calls for the next connection, still in the CPU's cache.
      home().runArrivals();
      calls.advance(outbox);
    }
    wake();
  }

  /** Writes the replies that are ready, and starts the requests that this makes room for. */
  void pump() {
    home().shard().clock().advance();
    awake = false;
    calls.advance(outbox);
    if (push != null
        && outbox.hasRoom()
        && push.advance(outbox.answering(Envelope.PUSH_ID, false))) {
      push = null;
    }
    outbox.flush();
    if (startCalls()) {
      wake();
    }
    boolean awaitsMemory = account.takeRefusal();
    if (awaitsMemory) {
      shard.awaitMemory(this);
    }
    PacingCause before = pacing;
    pacing = closed ? null : awaitsMemory ? PacingCause.BUFFER_MEMORY : whyHeldBack();
    if (pacing != before) {
      home().meter().onPacingChanged(before, pacing);
    }
  }

  private @Nullable PacingCause whyHeldBack() {
    if (calls.isEmpty()) {
      return null;
    }
    if (!channel.isWritable()) {
      return PacingCause.SLOW_CLIENT;
    }
    boolean hasMore =
        dispatcher.isInBatch() || (!frames.awaitsBytes() && inbox.bytes().isReadable());
    if (!hasMore || hasRoomForCall() || calls.newest().runsAlone()) {
      return null;
    }
    return shard.budget().isSpent() ? PacingCause.BUFFER_MEMORY : PacingCause.PIPELINE;
  }

  /** Returns whether it started any. */
  private boolean startCalls() {
    int before = calls.size();
    frames.beginTurn();
    for (int work = 0; work < WORK_BYTES_A_TURN && !frames.awaitsBytes() && hasRoomForCall(); ) {
      work += dispatcher.isInBatch() ? dispatcher.continueBatch() : frames.next(inbox.bytes());
    }
    if (closed) {
      inbox.clear();
      frames.clear();
    } else {
      inbox.settle();
      boolean small = inbox.bytes().readableBytes() < MOST_UNREAD_BYTES;
      setReading(small || (frames.awaitsBytes() && account.mayGrow()));
    }
    return calls.size() > before;
  }

  private boolean hasRoomForCall() {
    return calls.isEmpty()
        || (calls.size() < mostCalls()
            && !calls.newest().runsAlone()
            && !account.hasDeferredCalls()
            && account.hasRoomBeside(calls.size())
            && !shard.workbench().isCrowded());
  }

  private int mostCalls() {
    return outbox.usesEnvelopes() && !shard.workbench().isBusy()
        ? MOST_ENVELOPED_CALLS
        : MOST_CALLS;
  }

  private void setReading(boolean wanted) {
    if (reading != wanted) {
      reading = wanted;
      channel.config().setAutoRead(wanted);
    }
  }

  /** Whether it holds much memory, and its client has all but stopped since this was last asked. */
  boolean isStalling() {
    boolean waitsForClient =
        !channel.isWritable() || (frames.awaitsBytes() && reading && calls.isEmpty());
    boolean stalling =
        waitsForClient
            && progressBytes < MOST_UNREAD_BYTES
            && account.heldBytes() > MOST_UNREAD_BYTES;
    progressBytes = 0;
    return stalling;
  }

  void dropIfLapsed() {
    if (calls.isEmpty() && session.hasLapsed()) {
      drop("its user's session has ended");
    }
  }

  /** Strangers must not use up the connections that users need. */
  void dropIfLongUnknown() {
    roundsUnknown = session.isAdmitted() ? 0 : roundsUnknown + 1;
    if (roundsUnknown > MOST_ROUNDS_UNKNOWN) {
      drop("it did not sign in");
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  void drop(String reason) {
    if (home().services().refusals().isDue(reason)) {
      LOG.warn("closed the connection from {}: {}", channel.remoteAddress(), reason);
    }
    closed = true;
    channel.close();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (channel.isWritable()) {
      progressBytes += MOST_UNREAD_BYTES;
      wake();
    }
  }

  /** Calls in flight still own buffers, so they run to their end, and their replies are dropped. */
  @Override
  public void channelInactive(ChannelHandlerContext context) {
    closed = true;
    session.onGone();
    shard.remove(this);
    wake();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    Fatal.unlessBroken(channel, cause);
  }

  @Override
  public Workbench home() {
    return shard.workbench();
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public Account account() {
    return account;
  }

  @Override
  public InetSocketAddress localAddress() {
    return localAddress;
  }

  @Override
  public InetSocketAddress remoteAddress() {
    return remoteAddress;
  }

  @Override
  public boolean isPeer() {
    return isPeer;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void switchToEnvelopes() {
    outbox.switchToEnvelopes();
    pushMap();
  }

  /** A client that is slow to read gets only the newest map. */
  void pushMap() {
    if (outbox.usesEnvelopes() && !isPeer) {
      push = dispatcher.newPush();
      wake();
    }
  }

  @Override
  public void wake() {
    if (!awake) {
      awake = true;
      shard.schedule(this);
    }
  }
}
