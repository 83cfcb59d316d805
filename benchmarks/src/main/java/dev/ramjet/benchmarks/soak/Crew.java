package dev.ramjet.benchmarks.soak;

import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/**
 * The virtual threads that make the traffic. Each lane has keys of its own. The first failed call
 * or wrong answer stops them all, since what the keys hold is unknown from then on.
 */
final class Crew implements AutoCloseable {
  private static final int LANES = 256;

  private final Traffic traffic;
  private final int keyCount;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
  private final Recorder latencyNanos = new Recorder(2);
  private final AtomicInteger scans = new AtomicInteger();

  Crew(Traffic traffic, int keyCount) {
    this.traffic = traffic;
    this.keyCount = keyCount;
  }

  /** Returns when every key has its first version. */
  void load() {
    try (ExecutorService loaders = Executors.newVirtualThreadPerTaskExecutor()) {
      startLanes(
          loaders,
          lane -> {
            for (int key = lane; key < keyCount && isRunning(); key += LANES) {
              traffic.create(key);
            }
          });
    }
  }

  void start(Duration scanPeriod) {
    startLanes(threads, this::readAndUpdate);
    threads.execute(() -> guard(() -> scanEvery(scanPeriod)));
  }

  private void startLanes(ExecutorService executor, IntConsumer work) {
    for (int i = 0; i < LANES; i++) {
      int lane = i;
      executor.execute(() -> guard(() -> work.accept(lane)));
    }
  }

  private void readAndUpdate(int lane) {
    SplittableRandom random = new SplittableRandom(lane);
    int ownKeys = Math.ceilDiv(keyCount - lane, LANES);
    while (isRunning()) {
      int key = lane + LANES * random.nextInt(ownKeys);
      long startNanos = System.nanoTime();
      if (random.nextBoolean()) {
        traffic.read(key);
      } else {
        traffic.update(key);
      }
      latencyNanos.recordValue(System.nanoTime() - startNanos);
    }
  }

  private void scanEvery(Duration period) {
    for (long dueNanos = System.nanoTime(); runsUntil(dueNanos); dueNanos += period.toNanos()) {
      traffic.scanPart(scans.get() % Traffic.PARTS);
      scans.incrementAndGet();
    }
  }

  private void guard(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      failure.compareAndSet(null, e);
      stopped.countDown();
    }
  }

  private boolean isRunning() {
    return stopped.getCount() > 0;
  }

  /** Waits for that moment, and returns false if the crew stops first. */
  boolean runsUntil(long deadlineNanos) {
    try {
      return !stopped.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("the soak was interrupted", e);
    }
  }

  /** Of the operations that have ended since the last call. */
  Histogram takeLatencyNanos() {
    return latencyNanos.getIntervalHistogram();
  }

  int scansDone() {
    return scans.get();
  }

  /** Stops, checks every key with one full scan, and returns the first failure of the whole run. */
  Optional<RuntimeException> finish() {
    close();
    if (failure.get() == null) {
      guard(traffic::scanAll);
    }
    return Optional.ofNullable(failure.get());
  }

  @Override
  public void close() {
    stopped.countDown();
    threads.close();
  }
}
