package dev.ramjet.storage.eviction;

import dev.ramjet.storage.format.IndexEntry;
import dev.ramjet.storage.index.Entries;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.log.ShardLog;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * Finds the least wanted records of one shard. It goes round the index, whose order is random, and
 * picks the worst thirty-second of each stretch. So it keeps no list in order of use, and reads no
 * record.
 *
 * <p>The worst are those that expire soonest. Times to live within about a tenth of each other
 * count as equal, or a cache with one TTL would pay no heed to reads. Among equals, and among
 * records that never expire, the worst have gone unread longest.
 */
final class VictimSampler {
  static final int ENTRIES_FOR_A_VICTIM = 32;

  private static final int SAMPLE_ENTRIES = 4096;
  private static final int ENTRIES_A_STEP = 512;

  /** Times to live are graded on a logarithmic scale. */
  private static final int GRADES_A_DOUBLING = 16;

  private static final int EQUAL_GRADES = 2;
  private static final int NEVER_GRADE = 40 * GRADES_A_DOUBLING;

  private final ShardLog log;
  private final ShardIndex index;
  private final ReadTimes readTimes;
  private final IntPredicate takesPartition;
  private final LongPredicate takesAddress;
  private final int ownedPartitions;
  private final Slice slice = new Slice();
  private final Entries stretch = new Entries();
  private final Sample sample = new Sample();
  private int partition;
  private long nextTag;
  private int partitionsBegun;

  VictimSampler(
      ShardLog log, ReadTimes readTimes, IntPredicate takesPartition, LongPredicate takesAddress) {
    this.log = log;
    this.readTimes = readTimes;
    this.takesPartition = takesPartition;
    this.takesAddress = takesAddress;
    index = log.index();
    partition = log.shard();
    ownedPartitions =
        Math.ceilDiv(Math.max(0, index.shape().partitionCount() - partition), log.partitionStep());
  }

  /** Whether it has seen enough entries, or all. */
  boolean isComplete() {
    return sample.count >= SAMPLE_ENTRIES || (partitionsBegun >= ownedPartitions && nextTag == 0);
  }

  /** Adds to the sample. Returns false if it waits for a page of the index. */
  boolean step() {
    for (int passed = 0; passed < ENTRIES_A_STEP && !isComplete(); passed++) {
      boolean isSkipped = index.recordsIn(partition) == 0 || !takesPartition.test(partition);
      if (!isSkipped && !log.indexReader().fetchInOrder(partition, nextTag, slice)) {
        return false;
      }
      partitionsBegun += nextTag == 0 ? 1 : 0;
      stretch.clear();
      nextTag =
          isSkipped
              ? ShardIndex.END_OF_TAGS
              : index.collect(partition, nextTag, ENTRIES_A_STEP, slice, stretch);
      addStretch();
      passed += stretch.count();
      if (nextTag == ShardIndex.END_OF_TAGS) {
        nextTag = 0;
        partition += log.partitionStep();
        partition = partition < index.shape().partitionCount() ? partition : log.shard();
      }
    }
    return true;
  }

  /** What has expired is left to the sweeper, which needs no tombstone. */
  private void addStretch() {
    long nowSeconds = log.clock().expiryTimeSeconds();
    long lastUse = log.pool().lastUse();
    for (int i = 0; i < stretch.count(); i++) {
      long expiry = IndexEntry.expiredBySeconds(stretch.place(i), nowSeconds);
      if (expiry > nowSeconds
          && !IndexEntry.has(stretch.key(i), IndexEntry.DELETED)
          && takesAddress.test(stretch.address(i))) {
        int readEra = readTimes.eraOf(partition, stretch.tag(i));
        sample.add(
            stretch.key(i),
            stretch.place(i),
            expiry == IndexEntry.NEVER ? NEVER_GRADE : gradeOf(expiry - nowSeconds),
            readEra,
            readTimes.idleness(readEra, stretch.address(i), lastUse));
      }
    }
  }

  private static int gradeOf(long secondsLeft) {
    int doublings = Long.SIZE - 1 - Long.numberOfLeadingZeros(secondsLeft);
    return (doublings - 1) * GRADES_A_DOUBLING
        + (int) ((secondsLeft * GRADES_A_DOUBLING) >> doublings);
  }

  /** Gives the victims of a complete sample, the worst first, and begins the next. */
  List<Victim> takeVictims() {
    List<Victim> victims = sample.count == 0 ? List.of() : sample.worst();
    forget();
    return victims;
  }

  void forget() {
    sample.clear();
    partitionsBegun = 0;
  }

  /** Held as columns, as few of its entries become objects. */
  private final class Sample {
    private final Entries entries = new Entries();
    private final int[] countByGrade = new int[NEVER_GRADE + 1];
    private int[] partitions = {};
    private int[] grades = {};
    private int[] readEras = {};
    private double[] idleness = {};
    int count;

    void add(long key, long place, int grade, int readEra, double idle) {
      if (count == grades.length) {
        int length = count + SAMPLE_ENTRIES;
        partitions = Arrays.copyOf(partitions, length);
        grades = Arrays.copyOf(grades, length);
        readEras = Arrays.copyOf(readEras, length);
        idleness = Arrays.copyOf(idleness, length);
      }
      entries.add(key, place);
      countByGrade[grade]++;
      partitions[count] = partition;
      grades[count] = grade;
      readEras[count] = readEra;
      idleness[count++] = idle;
    }

    List<Victim> worst() {
      int wanted = Math.ceilDiv(count, ENTRIES_FOR_A_VICTIM);
      int lastGrade = gradeThatGives(wanted);
      PriorityQueue<Victim> worst = new PriorityQueue<>(Comparator.comparingDouble(Victim::rank));
      for (int i = 0; i < count; i++) {
        int sooner = lastGrade - grades[i];
        double rank = sooner > EQUAL_GRADES ? sooner * (double) Long.MAX_VALUE : idleness[i];
        if (sooner >= -EQUAL_GRADES && (worst.size() < wanted || rank > worst.element().rank())) {
          worst.add(
              new Victim(partitions[i], entries.key(i), entries.address(i), readEras[i], rank));
          if (worst.size() > wanted) {
            worst.remove();
          }
        }
      }
      return Stream.generate(worst::remove).limit(worst.size()).toList().reversed();
    }

    /**
     * The lowest grade up to which there are so many entries. It stops short at a wide gap: the
     * next sample may have more that expire far sooner than what lies beyond.
     */
    private int gradeThatGives(int wanted) {
      int last = 0;
      for (int grade = 0, found = 0; grade <= NEVER_GRADE && found < wanted; grade++) {
        if (found > 0 && grade - last > 4 * GRADES_A_DOUBLING) {
          break;
        }
        found += countByGrade[grade];
        last = countByGrade[grade] > 0 ? grade : last;
      }
      return last;
    }

    void clear() {
      entries.clear();
      Arrays.fill(countByGrade, 0);
      count = 0;
    }
  }
}
