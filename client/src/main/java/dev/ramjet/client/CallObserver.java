package dev.ramjet.client;

import java.time.Duration;
import java.util.Optional;

/** Hears of each call as it ends, to feed a metrics or tracing library. */
@FunctionalInterface
public interface CallObserver {
  /**
   * One call that has ended. Each key of a batch is one, and so is each read and write of an
   * update. A scan is one, from its start until it ends or is closed.
   *
   * @param operation {@code get}, {@code exists}, {@code put}, {@code delete}, {@code touch},
   *     {@code operate}, {@code truncate}, {@code scan} or {@code ordered-scan}
   * @param namespace the one that it named
   * @param node the node that it was last meant for, as errors name it; empty if there was none
   * @param duration from the call to its outcome, with its waiting and its retries
   * @param attempts how many times it was sent
   * @param error what it failed with; "not found" from a get or a delete is no failure
   */
  record Event(
      String operation,
      String namespace,
      Optional<String> node,
      Duration duration,
      int attempts,
      Optional<RamjetException> error) {}

  /**
   * Runs before the caller learns the outcome, usually on an I/O thread, so it must be quick. What
   * it throws is logged, and does not harm the call.
   */
  void onCall(Event event);
}
