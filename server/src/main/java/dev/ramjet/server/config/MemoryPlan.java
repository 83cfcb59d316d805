package dev.ramjet.server.config;

import static dev.ramjet.server.config.Sizes.KIB;
import static dev.ramjet.server.config.Sizes.MIB;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Divides the process's memory among the namespaces' indexes and caches. The heap and buffers come
 * first, then the limits that the file sets. The defaults are shares of what is left, so that a
 * large limit in one place shrinks the defaults elsewhere.
 */
public final class MemoryPlan {
  private static final long MIN_RESERVE_BYTES = 256 * MIB;
  private static final int RESERVE_PERCENT = 20;

  /** Anything less is far more likely a forgotten unit than a wish. */
  private static final long MIN_LIMIT_BYTES = 64 * KIB;

  enum Use {
    INDEX("index-memory", 60, 8 * MIB),
    CACHE("cache", 25, MIB);

    private final String key;
    private final int defaultPercent;
    private final long minDefaultBytes;

    Use(String key, int defaultPercent, long minDefaultBytes) {
      this.key = key;
      this.defaultPercent = defaultPercent;
      this.minDefaultBytes = minDefaultBytes;
    }
  }

  private record Limit(Section namespace, Use use) {}

  private final long memoryBytes;
  private final Collection<Section> namespaces;
  private final Map<Limit, Long> setBytes = new HashMap<>();
  private final Set<Section> onFlash = new HashSet<>();

  MemoryPlan(Collection<Section> namespaces, long memoryBytes) {
    this.memoryBytes = memoryBytes;
    this.namespaces = namespaces;
    for (Section namespace : namespaces) {
      if (namespace
          .get("index", Values.oneOf(List.of("ram", "flash")))
          .equals(Optional.of("flash"))) {
        onFlash.add(namespace);
      }
      for (Use use : Use.values()) {
        namespace
            .get(use.key, value -> parseLimit(use, value))
            .ifPresent(bytes -> setBytes.put(new Limit(namespace, use), bytes));
      }
    }
  }

  /** The least memory that leaves so many bytes beside the heap and buffers. */
  public static long memoryFor(long limitBytes) {
    return limitBytes
        + Math.max(MIN_RESERVE_BYTES, limitBytes / (100 - RESERVE_PERCENT) * RESERVE_PERCENT);
  }

  IndexPlace indexOf(Section namespace) {
    return onFlash.contains(namespace) ? IndexPlace.FLASH : IndexPlace.RAM;
  }

  /** A flash index takes no share: without a limit it has under a byte a key. */
  OptionalLong indexBytesFor(Section namespace) {
    return takesShare(namespace, Use.INDEX) || setBytes.containsKey(new Limit(namespace, Use.INDEX))
        ? OptionalLong.of(bytesFor(namespace, Use.INDEX))
        : OptionalLong.empty();
  }

  private boolean takesShare(Section namespace, Use use) {
    return !setBytes.containsKey(new Limit(namespace, use))
        && !(use == Use.INDEX && onFlash.contains(namespace));
  }

  long bytesFor(Section namespace, Use use) {
    Long bytes = setBytes.get(new Limit(namespace, use));
    return bytes != null ? bytes : defaultBytes(use);
  }

  private long parseLimit(Use use, Object value) {
    long bytes = Sizes.parseBytes(value);
    boolean turnsCacheOff = use == Use.CACHE && bytes == 0;
    if (bytes < MIN_LIMIT_BYTES && !turnsCacheOff) {
      throw new BadValueException(
          "expected at least %s%s; a number without a unit counts bytes"
              .formatted(Sizes.format(MIN_LIMIT_BYTES), use == Use.CACHE ? ", or \"0\"" : ""));
    }
    long claimedBytes = claimedBytes();
    if (bytes > memoryBytes - claimedBytes) {
      String others =
          claimedBytes == 0 ? "" : ", and other limits take " + Sizes.format(claimedBytes);
      throw new BadValueException(
          "this process may use only %dMiB of memory%s; lower this, or leave it out for a share"
              .formatted(memoryBytes / MIB, others));
    }
    return bytes;
  }

  private long defaultBytes(Use use) {
    long reserveBytes = Math.max(MIN_RESERVE_BYTES, memoryBytes / 100 * RESERVE_PERCENT);
    long leftMib = (memoryBytes - reserveBytes - claimedBytes()) / MIB;
    long sharers = namespaces.stream().filter(namespace -> takesShare(namespace, use)).count();
    return Math.max(use.minDefaultBytes, leftMib * use.defaultPercent / 100 / sharers * MIB);
  }

  private long claimedBytes() {
    return setBytes.values().stream().mapToLong(Long::longValue).sum();
  }
}
