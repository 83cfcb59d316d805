package dev.ramjet.client.cluster;

import dev.ramjet.client.cluster.Call.Failure;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Hands each call to its partition's connection, and holds those that have none yet, or must wait
 * before another try. The usual call takes no lock. New routes are published only after the held
 * calls have taken them, so a later call does not overtake.
 */
final class Router {
  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int MOST_DOUBLINGS = 7;

  private final EventLoop control;
  private final Consumer<Node> connect;
  private final Supplier<String> whyUnreachable;
  private final Alarm alarm;

  /** Guarded by this, as is any change of the routes. */
  private final ArrayDeque<Call> held = new ArrayDeque<>();

  private boolean closed;
  private volatile Routes routes = Routes.NONE;

  /**
   * @param connect is told, on the control thread, of a node that calls are waiting for
   */
  Router(EventLoop control, Consumer<Node> connect, Supplier<String> whyUnreachable) {
    this.control = control;
    this.connect = connect;
    this.whyUnreachable = whyUnreachable;
    alarm = new Alarm(control, () -> publish(routes));
  }

  /** A random pause that doubles with each setback, up to about a tenth of a second. */
  static long pauseNanos(int setbacks) {
    long most = FIRST_PAUSE_NANOS << Math.min(setbacks - 1, MOST_DOUBLINGS);
    return setbacks == 0 ? 0 : ThreadLocalRandom.current().nextLong(most);
  }

  // On any thread

  Routes routes() {
    return routes;
  }

  void send(Call call) {
    if (!trySend(call, routes)) {
      sendAfter(call, 0);
    }
  }

  void sendAfter(Call call, long pauseNanos) {
    call.dueNanos = System.nanoTime() + pauseNanos;
    long wakeNanos = call.isExpiredAt(call.dueNanos) ? call.deadlineNanos : call.dueNanos;
    synchronized (this) {
      if (!closed) {
        if (pauseNanos > 0 || !trySend(call, routes)) {
          held.add(call);
          IoThreads.run(control, () -> alarm.ringBy(wakeNanos));
        }
        return;
      }
    }
    call.onFailure(Failure.CLIENT_CLOSED, false);
  }

  private static boolean trySend(Call call, Routes routes) {
    Connection connection = routes.connectionFor(call);
    return connection != null && connection.send(call);
  }

  synchronized boolean holdsCalls() {
    return !held.isEmpty();
  }

  // On the control thread

  /** Sends or ends each held call that it can. Callers' code runs only once the lock is free. */
  void publish(Routes next) {
    long nowNanos = System.nanoTime();
    List<Call> hopeless = new ArrayList<>();
    Set<Node> wanted = new HashSet<>();
    synchronized (this) {
      for (int left = held.size(); left > 0; left--) {
        Call call = held.remove();
        if (call.isExpiredAt(nowNanos) || call.isAbandoned() || next.lacks(call.namespace)) {
          hopeless.add(call);
        } else if (call.dueNanos - nowNanos > 0) {
          alarm.ringBy(call.dueNanos);
          keep(call);
        } else if (!trySend(call, next)) {
          Node owner = next.ownerOf(call.namespace, call.partition);
          if (owner != null) {
            wanted.add(owner);
          }
          keep(call);
        }
      }
      routes = next;
    }
    wanted.forEach(connect);
    hopeless.forEach(this::giveUp);
  }

  private void keep(Call call) {
    held.add(call);
    alarm.ringBy(call.deadlineNanos);
  }

  private void giveUp(Call call) {
    if (call.isAbandoned()) {
      call.onFailure(Failure.ABANDONED, false);
    } else if (routes.lacks(call.namespace)) {
      call.noteSetback(describeNamespaces());
      call.onFailure(Failure.NO_SUCH_NAMESPACE, false);
    } else {
      if (routes.connectionFor(call) == null) {
        call.noteSetback(describeUnreachable(call.partition));
      }
      call.onFailure(Failure.TIMED_OUT, false);
    }
  }

  private String describeNamespaces() {
    return "the cluster has " + String.join(", ", routes.namespaces());
  }

  String describeUnreachable(int partition) {
    String why = whyUnreachable.get();
    return "no node in reach serves partition " + partition + (why.isEmpty() ? "" : "; " + why);
  }

  void close() {
    List<Call> left;
    synchronized (this) {
      closed = true;
      routes = Routes.NONE;
      left = List.copyOf(held);
      held.clear();
    }
    left.forEach(call -> call.onFailure(Failure.CLIENT_CLOSED, false));
  }
}
