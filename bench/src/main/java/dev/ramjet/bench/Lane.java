package dev.ramjet.bench;

import dev.ramjet.bench.driver.Driver;
import dev.ramjet.bench.workload.Request;
import dev.ramjet.bench.workload.Values;
import dev.ramjet.bench.workload.Workload;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call in flight after another: it chooses each, sends it when it is due, times it and checks
 * its answer, and allocates nothing. It belongs to one thread at a time, as the client hands it on.
 */
abstract sealed class Lane implements Driver.Answers {
  final Pass pass;
  private final int number;
  private final Workload.Script script;
  private final Values values;
  private final Request request = new Request();
  private final byte[] value;
  private final Driver.Caller caller;
  private byte version;
  private long dueNanos;

  private Lane(Pass pass, int number, Workload.Script script, Values values, Driver driver) {
    this.pass = pass;
    this.number = number;
    this.script = script;
    this.values = values;
    value = new byte[values.sizeBytes()];
    version = (byte) number;
    caller = driver.newCaller(this);
  }

  /** Returns at once. The lane tells its pass when it has made its last call. */
  abstract void start();

  /** Called once an answer has been recorded. */
  abstract void onAnswered(boolean failed);

  /** Chooses the next call, and returns how long it must wait, or {@link Schedule#OVER}. */
  final long prepare() {
    if (!script.next(request)) {
      return Schedule.OVER;
    }
    long nowNanos = pass.nowNanos();
    dueNanos = pass.schedule.claim(nowNanos);
    return dueNanos == Schedule.OVER ? Schedule.OVER : Math.max(0, dueNanos - nowNanos);
  }

  final void send() {
    switch (request.operation()) {
      case READ -> caller.read(request.key());
      case WRITE -> {
        values.fill(value, request.key(), version++);
        caller.write(request.key(), value);
      }
    }
  }

  @Override
  public final void onRead(@Nullable Object found) {
    long latencyNanos = pass.nowNanos() - dueNanos;
    if (found == null
        ? script.acceptsMiss()
        : found instanceof byte[] bytes && values.isValid(bytes, request.key())) {
      pass.tally.recordSuccess(number, request.operation(), latencyNanos);
    } else {
      pass.onProblem(found == null ? Problem.MISSING : Problem.WRONG, describe(found));
    }
    onAnswered(false);
  }

  @Override
  public final void onWritten() {
    pass.tally.recordSuccess(number, request.operation(), pass.nowNanos() - dueNanos);
    onAnswered(false);
  }

  @Override
  public final void onFailure(Throwable cause) {
    pass.onProblem(Problem.FAILED, () -> String.valueOf(cause.getMessage()));
    onAnswered(true);
  }

  private Supplier<String> describe(@Nullable Object found) {
    return () -> {
      String key = "key " + request.key();
      if (found == null) {
        return key + " has no value; were this many keys loaded?";
      }
      if (found instanceof byte[] bytes && bytes.length != values.sizeBytes()) {
        return "%s holds %d bytes, not %d; was it loaded with another size?"
            .formatted(key, bytes.length, values.sizeBytes());
      }
      return key + " holds a value that was not written to it";
    };
  }

  /** For a client that blocks: a thread of its own, in a loop. */
  static final class OnThread extends Lane {
    private final Thread thread;

    OnThread(Pass pass, int number, Workload.Script script, Values values, Driver driver) {
      super(pass, number, script, values, driver);
      thread = driver.callerThreads().orElseThrow().newThread(this::run);
    }

    @Override
    void start() {
      thread.start();
    }

    private void run() {
      try {
        for (long waitNanos = prepare(); waitNanos != Schedule.OVER; waitNanos = prepare()) {
          while (waitNanos > 0) {
            LockSupport.parkNanos(waitNanos);
            waitNanos = super.dueNanos - pass.nowNanos();
          }
          send();
        }
      } catch (RuntimeException e) {
        onFailure(e);
      } finally {
        pass.onLaneEnded();
      }
    }

    @Override
    void onAnswered(boolean failed) {}
  }

  /** For a client that calls back: each answer sends the next call, or sets a timer for it. */
  static final class OnCallbacks extends Lane {
    private final Runnable advance = this::advance;
    private final Runnable send = this::send;

    OnCallbacks(Pass pass, int number, Workload.Script script, Values values, Driver driver) {
      super(pass, number, script, values, driver);
    }

    @Override
    void start() {
      pass.timer.execute(advance);
    }

    /** An answer that comes before its call has returned must not deepen the stack for ever. */
    @Override
    void onAnswered(boolean failed) {
      if (failed || pass.isTimerThread()) {
        start();
      } else {
        advance();
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void advance() {
      long waitNanos = prepare();
      if (waitNanos == Schedule.OVER) {
        pass.onLaneEnded();
      } else if (waitNanos > 0) {
        pass.timer.schedule(send, waitNanos, TimeUnit.NANOSECONDS);
      } else {
        send();
      }
    }
  }
}
