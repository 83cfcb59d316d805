package dev.ramjet.protocol;

import java.util.Base64;
import java.util.BitSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** How digests are divided into partitions, and how a node tells clients which ones it holds. */
public final class Partitions {
  /** Fixed in every client. */
  public static final int COUNT = 4096;

  private Partitions() {}

  /** The partition of the digest whose {@link Digest#first} part is given. */
  public static int of(long digestFirst) {
    return (int) digestFirst & (COUNT - 1);
  }

  /** One bitmap of the {@code replicas} info value: base64, with partition 0 in the top bit. */
  public static String replicasBitmap(IntPredicate isHeld) {
    byte[] bitmap = new byte[COUNT / Byte.SIZE];
    for (int partition = 0; partition < COUNT; partition++) {
      if (isHeld.test(partition)) {
        bitmap[partition / Byte.SIZE] |= (byte) (0x80 >> (partition % Byte.SIZE));
      }
    }
    return Base64.getEncoder().encodeToString(bitmap);
  }

  /** The partitions in such a bitmap, or null if the text is not one. */
  static @Nullable BitSet parseBitmap(String base64) {
    if (!base64.matches("[A-Za-z0-9+/]{683}=")) {
      return null;
    }
    byte[] bitmap = Base64.getDecoder().decode(base64);
    BitSet held = new BitSet(COUNT);
    for (int partition = 0; partition < COUNT; partition++) {
      held.set(partition, (bitmap[partition / Byte.SIZE] & (0x80 >> (partition % Byte.SIZE))) != 0);
    }
    return held;
  }

  /** A new set of every partition. */
  public static BitSet all() {
    BitSet all = new BitSet();
    all.set(0, COUNT);
    return all;
  }
}
