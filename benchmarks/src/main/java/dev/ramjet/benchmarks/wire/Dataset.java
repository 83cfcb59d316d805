package dev.ramjet.benchmarks.wire;

import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.Partitions;
import io.netty.buffer.ByteBuf;

/**
 * Records of one size, with the keys from 0 up, in a set of the namespace {@code test}.
 *
 * <p>A server never sees what a digest was made from, so these are a cheap mix of the key from
 * which it can be read back. Other clients therefore find the records only by scanning.
 */
public record Dataset(String set, int keys, int valueBytes) {
  public static final String NAMESPACE = "test";

  public int partitionOf(long key) {
    return Partitions.of(firstOf(key));
  }

  void writeDigest(ByteBuf out, long key) {
    long first = firstOf(key);
    Digest.write(out, first, first ^ key, (int) mix(first));
  }

  static long keyOf(Digest digest) {
    return digest.first() ^ digest.second();
  }

  /** The key in one row of the batch that a key stands for. */
  long keyInBatch(long key, int row) {
    return Math.floorMod(mix(mix(key) + row), keys);
  }

  private long firstOf(long key) {
    return mix(((long) set.hashCode() << Integer.SIZE) + key);
  }

  /** The finalizer of SplitMix64. */
  private static long mix(long bits) {
    long mixed = (bits ^ bits >>> 30) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ mixed >>> 27) * 0x94d049bb133111ebL;
    return mixed ^ mixed >>> 31;
  }
}
