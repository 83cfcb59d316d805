package dev.ramjet.storage.access;

import dev.ramjet.storage.format.Stamp;

/**
 * Gives one shard's writes their stamps. The sequence is kept at about the time, so that stamps of
 * different partitions can be compared to find the recent part of a log. No order depends on that.
 */
public final class Stamps {
  private static final int COUNTER_BITS = 20;

  private final boolean clustered;
  private int epoch;
  private long last;

  /** A single node's epoch is the count of its starts. */
  public Stamps(boolean clustered, int starts) {
    this.clustered = clustered;
    epoch = clustered ? 0 : starts;
  }

  /** In a cluster, takes the version of a new map as the epoch. */
  public void enter(int mapVersion) {
    epoch = clustered ? mapVersion : epoch;
  }

  public void keepUpWith(long nowMillis) {
    last = Math.max(last, nowMillis << COUNTER_BITS);
  }

  public boolean isClustered() {
    return clustered;
  }

  int epoch() {
    return epoch;
  }

  /** The latest sequence number. */
  public long last() {
    return last;
  }

  public long next() {
    return ++last;
  }

  /** No write so far is later, and every further one is. */
  public Stamp now() {
    return new Stamp(epoch, last);
  }
}
