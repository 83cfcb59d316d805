package dev.ramjet.storage.compression;

import java.util.ArrayList;
import java.util.List;
import org.agrona.DirectBuffer;

/**
 * Copies of bodies that were written lately, for the next round of training. The first rounds come
 * quickly, and later ones after every quarter of a million writes. Any thread may use it.
 */
final class Samples {
  private static final int ENOUGH = 2048;
  private static final int ENOUGH_BYTES = 1 << 20;
  private static final int LONGEST_MEAN_GAP = 128;
  private static final int GAP_GROWTH = 4;

  private List<byte[]> bodies = new ArrayList<>();
  private int bytes;
  private volatile boolean isEnough;
  private volatile int meanGap = 1;

  /** One body in so many should be offered. */
  int meanGap() {
    return meanGap;
  }

  void offer(DirectBuffer body) {
    if (!isEnough) {
      byte[] copy = new byte[body.capacity()];
      body.getBytes(0, copy);
      add(copy);
    }
  }

  private synchronized void add(byte[] body) {
    bodies.add(body);
    bytes += body.length;
    isEnough = bodies.size() >= ENOUGH || bytes >= ENOUGH_BYTES;
  }

  boolean isEnough() {
    return isEnough;
  }

  synchronized List<byte[]> take() {
    List<byte[]> taken = bodies;
    bodies = new ArrayList<>();
    bytes = 0;
    isEnough = false;
    meanGap = Math.min(GAP_GROWTH * meanGap, LONGEST_MEAN_GAP);
    return taken;
  }
}
