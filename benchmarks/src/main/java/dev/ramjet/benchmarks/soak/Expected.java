package dev.ramjet.benchmarks.soak;

import dev.ramjet.benchmarks.soak.Version.Fate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * What every key must hold. Each check throws {@link WrongAnswerException}.
 *
 * <p>Any thread may use it, but a key must have one call in flight at most, so that only its expiry
 * is ever in doubt. Scans run beside those calls.
 */
final class Expected {
  /** The node judges expiry by a time that it makes durable each second, in whole seconds. */
  static final int EXPIRY_SLACK_SECONDS = 3;

  private static final int NEVER = Integer.MAX_VALUE;
  private static final int ALREADY = Integer.MIN_VALUE;

  private final IntSupplier clockSeconds;

  /** The number of the last version that was acknowledged; 0 for none. */
  private final int[] numbers;

  private final int[] generations;
  private final int[] mayBeGoneFrom;
  private final int[] mustBeGoneFrom;
  private final BitSet beingWritten = new BitSet();

  Expected(int keyCount, IntSupplier clockSeconds) {
    this.clockSeconds = clockSeconds;
    numbers = new int[keyCount];
    generations = new int[keyCount];
    mayBeGoneFrom = new int[keyCount];
    mustBeGoneFrom = new int[keyCount];
    Arrays.fill(mayBeGoneFrom, ALREADY);
    Arrays.fill(mustBeGoneFrom, ALREADY);
  }

  int keyCount() {
    return numbers.length;
  }

  int nowSeconds() {
    return clockSeconds.getAsInt();
  }

  synchronized void onFound(int key, byte[] value, int generation, int askedSeconds) {
    int number = numberOf(key, value);
    if (number != numbers[key]) {
      throw new WrongAnswerException(key, "has version " + number + ", not " + numbers[key]);
    }
    checkNotGone(key, askedSeconds);
    checkGeneration(key, generation, generations[key]);
  }

  synchronized void onAbsent(int key) {
    checkMayBeGone(key);
    mustBeGoneFrom[key] = ALREADY; // Once seen to have expired, it may not come back.
  }

  synchronized Version beginWrite(int key) {
    beingWritten.set(key);
    return new Version(key, numbers[key] + 1);
  }

  /** The record that was read was not there for the write, which only its expiry can explain. */
  synchronized void onVanished(int key) {
    beingWritten.clear(key);
    onAbsent(key);
  }

  synchronized void onWritten(Version version, int generation, int sentSeconds) {
    int key = version.key();
    beingWritten.clear(key);
    numbers[key] = version.number();
    generations[key] = generation;
    if (version.fate() == Fate.EXPIRES) {
      mayBeGoneFrom[key] = sentSeconds + version.ttlSeconds() - EXPIRY_SLACK_SECONDS;
      mustBeGoneFrom[key] = nowSeconds() + version.ttlSeconds() + EXPIRY_SLACK_SECONDS;
    } else {
      mayBeGoneFrom[key] = version.fate() == Fate.LASTS ? NEVER : ALREADY;
      mustBeGoneFrom[key] = mayBeGoneFrom[key];
    }
  }

  static void checkGeneration(int key, int generation, int expected) {
    if (generation != expected) {
      throw new WrongAnswerException(key, "has generation " + generation + ", not " + expected);
    }
  }

  private static int numberOf(int key, byte[] value) {
    return Version.of(value)
        .filter(version -> version.key() == key)
        .orElseThrow(() -> new WrongAnswerException(key, "has a value that it was never given"))
        .number();
  }

  private void checkNotGone(int key, int atSeconds) {
    if (atSeconds >= mustBeGoneFrom[key]) {
      throw new WrongAnswerException(key, "is back after its delete or expiry");
    }
  }

  private void checkMayBeGone(int key) {
    if (nowSeconds() < mayBeGoneFrom[key]) {
      throw new WrongAnswerException(key, "has lost version " + numbers[key]);
    }
  }

  /** Call it before the scan is sent. */
  synchronized ScanCheck beginScan(IntPredicate covered) {
    return new ScanCheck(covered);
  }

  /** A scan shows each key once, as it was at some moment between the scan's start and its end. */
  final class ScanCheck {
    private final IntPredicate covered;
    private final int startSeconds = nowSeconds();
    private final int[] numbersAtStart = numbers.clone();
    private final int[] mayBeGoneAtStart = mayBeGoneFrom.clone();
    private final int[] mustBeGoneAtStart = mustBeGoneFrom.clone();
    private final BitSet seen = new BitSet();

    private ScanCheck(IntPredicate covered) {
      this.covered = covered;
    }

    void onRecord(int key, byte[] value) {
      int number = numberOf(key, value);
      if (key < 0 || key >= keyCount() || !covered.test(key) || seen.get(key)) {
        throw new WrongAnswerException(key, "came twice in a scan, or is no part of it");
      }
      seen.set(key);
      if (number < numbersAtStart[key] || number > newestSent(key)) {
        throw new WrongAnswerException(key, "has version " + number + " in a scan");
      }
      if (number == numbersAtStart[key] && startSeconds >= mustBeGoneAtStart[key]) {
        throw new WrongAnswerException(key, "is back in a scan after its delete or expiry");
      }
    }

    void onEnd() {
      for (int key = 0; key < keyCount(); key++) {
        if (!seen.get(key) && covered.test(key) && wasThereThroughout(key)) {
          throw new WrongAnswerException(key, "is missing from a scan");
        }
      }
    }

    private boolean wasThereThroughout(int key) {
      return nowSeconds() < mayBeGoneAtStart[key]
          && IntStream.rangeClosed(numbersAtStart[key] + 1, newestSent(key))
              .allMatch(number -> new Version(key, number).fate() == Fate.LASTS);
    }

    private int newestSent(int key) {
      synchronized (Expected.this) {
        return numbers[key] + (beingWritten.get(key) ? 1 : 0);
      }
    }
  }
}
