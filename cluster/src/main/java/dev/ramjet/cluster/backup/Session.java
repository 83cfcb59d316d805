package dev.ramjet.cluster.backup;

import java.util.HashMap;
import java.util.Map;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One partition following one primary over one connection. Once it is closed, nothing more of it is
 * applied.
 */
final class Session {
  final PrimaryLink link;
  final int number;
  final int partition;
  final int epoch;
  boolean isOpen = true;

  /** Whether this copy holds the partition's whole history, up to what has been streamed. */
  boolean isSettled;

  /** Of the latest version that has arrived. */
  long lastSequence;

  /** Installs are numbered as they arrive. */
  private long arrivals;

  private int installsInFlight;
  private long arrivalsAtWipe;

  /** For each set whose truncation has overtaken installs, the last of those. Null is all sets. */
  private final Map<@Nullable DirectBuffer, Long> arrivalsAtTruncation = new HashMap<>();

  Session(PrimaryLink link, int number, int partition, int epoch) {
    this.link = link;
    this.number = number;
    this.partition = partition;
    this.epoch = epoch;
  }

  /** Returns its number. */
  long beginInstall() {
    installsInFlight++;
    return ++arrivals;
  }

  void endInstall() {
    if (--installsInFlight == 0) {
      arrivalsAtTruncation.clear();
    }
  }

  void onWiped() {
    arrivalsAtWipe = arrivals;
  }

  void onTruncated(@Nullable DirectBuffer set) {
    if (installsInFlight > 0) {
      arrivalsAtTruncation.put(set, arrivals);
    }
  }

  boolean wasWipedAfter(long arrival) {
    return arrival <= arrivalsAtWipe;
  }

  boolean wasTruncatedAfter(long arrival, DirectBuffer set) {
    return !arrivalsAtTruncation.isEmpty()
        && (arrival <= arrivalsAtTruncation.getOrDefault(null, 0L)
            || arrival <= arrivalsAtTruncation.getOrDefault(set, 0L));
  }
}
