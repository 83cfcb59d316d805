package dev.ramjet.server.shard;

import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.schedule.Priority;
import dev.ramjet.storage.schedule.Scheduler;
import dev.ramjet.storage.schedule.TaskQueue;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.concurrent.SystemNanoClock;
import org.jspecify.annotations.Nullable;

/**
 * One thread, and the loop that it runs. Each turn submits and reaps I/O once, runs what other
 * shards have sent, and then polls its {@link Duty duties}, which is when replies are written and
 * the next batch starts to flush. Nothing that runs here may block.
 */
public final class Shard extends SingleThreadIoEventLoop {
  /** Work that takes a step at the end of every turn. */
  public interface Duty {
    /** Returns whether it has more to do without waiting for anything. */
    boolean poll();

    void tick();
  }

  private final int number;
  private final Mailbox mailbox;
  private final TurnClock clock = new TurnClock();
  private final AtomicBoolean wakePending = new AtomicBoolean();
  private final Runnable onWake = this::onWake;
  private final List<Duty> duties = new ArrayList<>();
  private final ChannelGroup sockets =
      new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, /* stayClosed= */ true);
  private @Nullable Scheduler scheduler;
  private @Nullable TaskQueue batchTasks;
  private volatile boolean tickDue;
  private boolean more;

  Shard(Shards group, int number, Executor thread, IoHandlerFactory handlers, int shardCount) {
    super(group, thread, handlers);
    this.number = number;
    mailbox = new Mailbox(shardCount);
  }

  public int number() {
    return number;
  }

  /** For use on this shard only. */
  public TurnClock clock() {
    return clock;
  }

  /** A ring can be had only once the loop runs. */
  Scheduler openScheduler(DiskQueue disk) {
    scheduler = new Scheduler(SystemNanoClock.INSTANCE, disk);
    batchTasks = new TaskQueue(scheduler, Priority.BATCH);
    return scheduler;
  }

  /** For use on this shard only. */
  public Scheduler scheduler() {
    return requireNonNull(scheduler);
  }

  /** Runs a task when it is batch work's turn, after those given before. Call it on this shard. */
  public void runAsBatch(Runnable task) {
    requireNonNull(batchTasks).execute(task);
    pollAgain();
  }

  /** Adds a duty, on this shard's thread. Duties are polled latest first. */
  public void addDuty(Duty duty) {
    duties.addFirst(duty);
  }

  /** Runs a task on a shard, after those that this one sent it before. Call it on this shard. */
  public void send(Shard receiver, Runnable task) {
    mailbox.post(receiver, task);
  }

  /** Runs a task on this shard. Any thread may call it; unlike {@link #send}, it allocates. */
  public void run(Runnable task) {
    executeUnlessEnded(() -> Fatal.guard(task));
  }

  /** Makes the loop take another turn. Any thread may call it. */
  public void wake() {
    if (!wakePending.getAndSet(true) && !isShuttingDown()) {
      executeUnlessEnded(onWake);
    }
  }

  /** Shards end one by one, and the others and the helpers may still have work for this one. */
  private void executeUnlessEnded(Runnable task) {
    try {
      execute(task);
    } catch (RejectedExecutionException e) {
      if (!isShuttingDown()) {
        throw e;
      }
    }
  }

  /** Says, on this shard, that a duty has new work, in case this turn has polled it already. */
  public void pollAgain() {
    more = true;
  }

  private void onWake() {
    wakePending.set(false);
  }

  /** With no task due, Netty would still set a timer of a second each time that it waits. */
  @Override
  protected long deadlineNanos() {
    return nextScheduledTaskDeadlineNanos();
  }

  @Override
  public ChannelFuture register(Channel socket) {
    ChannelFuture registered = super.register(socket);
    sockets.add(socket);
    return registered;
  }

  /** Closes its sockets, and any that it is given from now on. No shard may call it. */
  void closeSockets() {
    sockets.close().awaitUninterruptibly();
  }

  Mailbox mailbox() {
    return mailbox;
  }

  void requestTick() {
    tickDue = true;
    wake();
  }

  @Override
  protected void afterRunningAllTasks() {
    super.afterRunningAllTasks();
    try {
      clock.advance();
      mailbox.receive();
      if (tickDue) {
        tickDue = false;
        duties.forEach(Duty::tick);
      }
      more = batchTasks != null && batchTasks.poll();
      for (int i = 0; i < duties.size(); i++) {
        if (duties.get(i).poll()) {
          more = true;
        }
      }
      clock.advance();
      if (mailbox.send() || more) {
        wake();
      }
    } catch (RuntimeException | Error e) {
      Fatal.halt(e);
    }
  }
}
