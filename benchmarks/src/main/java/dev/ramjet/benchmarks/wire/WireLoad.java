package dev.ramjet.benchmarks.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;
import org.agrona.CloseHelper;

/**
 * Drives servers from the calling thread. The first wrong answer ends a run with a {@link
 * WrongAnswerException}, after which the load can only be closed.
 *
 * {@snippet :
 * var dataset = new Dataset("demo", 100_000, 500);
 * var endpoints = List.of(Endpoint.forAllKeys(address));
 * try (var load = new WireLoad(new AerospikeDialect(dataset), endpoints, 64, 1)) {
 *   load.runToEnd(Script.inOrder(dataset, Call.REPLACE));
 *   Script gets = Script.atRandom(dataset, Distribution.UNIFORM, List.of(Call.GET));
 *   Outcome outcome = load.runAtRate(gets, Duration.ofSeconds(3), 10_000);
 * }
 * }
 */
public final class WireLoad implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A selector sleeps in whole milliseconds, so it is polled when a call is due sooner. */
  private static final long POLL_WITHIN_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final Dialect dialect;
  private final Selector selector = Selector.open();
  private final List<Connection> connections = new ArrayList<>();
  private boolean naps;

  /**
   * Opens the connections one after another, to each endpoint in turn.
   *
   * @param depth the most calls in flight on each
   */
  public WireLoad(Dialect dialect, List<Endpoint> endpoints, int connectionCount, int depth)
      throws IOException {
    this.dialect = dialect;
    try {
      for (int i = 0; i < connectionCount; i++) {
        connections.add(new Connection(endpoints.get(i % endpoints.size()), depth, selector));
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** Makes runs at a rate nap between polls. That adds about 0.1 ms to every latency. */
  public WireLoad sharingItsCore() {
    naps = true;
    return this;
  }

  /** A closed loop: each answer starts the next call. */
  public Outcome run(Script script, Duration time) throws IOException {
    return new Run(script, time.toNanos(), 0).complete();
  }

  /** The same until the script ends. */
  public Outcome runToEnd(Script script) throws IOException {
    return new Run(script, Long.MAX_VALUE, 0).complete();
  }

  /**
   * Call number n is due at n / rate whatever the server does, so a stall is charged to every call
   * that it delays. Above 500 calls a second this keeps the thread's core busy.
   */
  public Outcome runAtRate(Script script, Duration time, double callsPerSecond) throws IOException {
    return new Run(script, time.toNanos(), 1e9 / callsPerSecond).complete();
  }

  @Override
  public void close() {
    CloseHelper.close(selector);
    CloseHelper.closeAll(connections);
  }

  /** Its times count from its start. */
  private final class Run implements Consumer<SelectionKey> {
    private final Script script;
    private final long lengthNanos;
    private final double intervalNanos;
    private final Histogram latencyNanos = new Histogram(3);
    private final long startNanos = System.nanoTime();
    private boolean isEnding;
    private int nextConnection;
    private long sent;
    private long answered;
    private long records;
    private long overloads;
    private long lastHeardNanos;

    /** The interval is 0 for a closed loop. */
    Run(Script script, long lengthNanos, double intervalNanos) {
      this.script = script;
      this.lengthNanos = lengthNanos;
      this.intervalNanos = intervalNanos;
    }

    Outcome complete() throws IOException {
      sendWhatIsDue();
      while (!isEnding || answered < sent) {
        boolean isPaced = intervalNanos > 0 && !isEnding;
        long nowNanos = nowNanos();
        if (answered == sent) {
          lastHeardNanos = nowNanos;
        } else if (nowNanos - lastHeardNanos > PATIENCE.toNanos()) {
          throw new IOException("no answer came in " + PATIENCE.toSeconds() + " s");
        }
        if (isPaced && dueNanos(nowNanos) - nowNanos < POLL_WITHIN_NANOS) {
          if (selector.selectNow(this) == 0 && naps) {
            LockSupport.parkNanos(1);
          }
        } else {
          selector.select(this, isPaced ? 1 : PATIENCE.toMillis());
        }
        if (isPaced) {
          sendWhatIsDue();
        }
      }
      return new Outcome(records, overloads, Duration.ofNanos(nowNanos()), latencyNanos);
    }

    private long nowNanos() {
      return System.nanoTime() - startNanos;
    }

    private long dueNanos(long nowNanos) {
      return intervalNanos == 0 ? nowNanos : (long) (sent * intervalNanos);
    }

    private boolean isDue(long nowNanos) {
      isEnding |= dueNanos(nowNanos) >= lengthNanos;
      return !isEnding && dueNanos(nowNanos) <= nowNanos;
    }

    private void sendWhatIsDue() throws IOException {
      for (int left = connections.size(); left > 0 && isDue(nowNanos()); left--) {
        fill(connections.get(nextConnection), nowNanos());
        nextConnection = (nextConnection + 1) % connections.size();
      }
    }

    private void fill(Connection connection, long nowNanos) throws IOException {
      while (connection.hasRoom() && isDue(nowNanos)) {
        long key = script.keys().getAsLong();
        if (key == Script.END) {
          isEnding = true;
        } else if (connection.endpoint.takesKey().test(key)) {
          Call call = script.calls().get();
          connection.add().begin(call, key, dueNanos(nowNanos));
          dialect.writeRequest(connection.out, call, key);
          sent++;
        }
      }
      connection.send();
    }

    @Override
    public void accept(SelectionKey ready) {
      Connection connection = (Connection) ready.attachment();
      try {
        if (ready.isReadable()) {
          connection.receive();
        }
        lastHeardNanos = nowNanos();
        while (connection.isWaiting() && dialect.readAnswer(connection.in, connection.oldest())) {
          count(connection.oldest());
          connection.removeOldest();
        }
        fill(connection, lastHeardNanos);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private void count(Exchange exchange) {
      answered++;
      records += exchange.records;
      if (exchange.isOverload) {
        overloads++;
      } else {
        latencyNanos.recordValue(lastHeardNanos - exchange.dueNanos);
      }
    }
  }
}
