package dev.ramjet.storage.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.schedule.Scheduler;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * The disks of one machine, which misbehave as a seed tells them to. Nothing happens to a queued
 * request until the test calls {@link #step}.
 *
 * <p>Ramjet must survive, with nothing acknowledged lost:
 *
 * <ul>
 *   <li>requests that take effect and complete late, and in any order;
 *   <li>a power cut at any write, which leaves each sector of each unfinished write old, new or
 *       zero;
 *   <li>a killed process, whose unfinished writes can be read and then lost in a power cut;
 *   <li>a failed write, which leaves the same as a power cut, and a failed read;
 *   <li>a file system too full for a file to grow;
 *   <li>anything that happens to an index file;
 *   <li>a flipped bit in one superblock, or in a segment outside its records.
 * </ul>
 *
 * <p>It must only detect a flipped bit in a sealed record.
 */
public final class FakeDisk {
  /** Thrown by the blocking write during which the power fails. */
  public static final class PowerCut extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Where a queued write goes. */
  public record Target(FakeDevice device, long position, int length) {}

  /** One request in ten is this many times slower, so that much can overtake it. */
  private static final int SLOWNESS = 30;

  private final Random random;
  private final List<FakeDevice> devices = new ArrayList<>();
  private final List<Request> requests = new ArrayList<>();
  private Predicate<Target> held = target -> false;
  private int writesUntilCut = -1;

  public FakeDisk(Random random) {
    this.random = random;
  }

  /** An empty file. */
  public FakeDevice newDevice(String name, long capacityBytes) {
    FakeDevice device = new FakeDevice(this, random, name, capacityBytes);
    devices.add(device);
    return device;
  }

  /** A shard's queue, which calls {@code wake} after each completion. */
  public DiskQueue newQueue(Runnable wake) {
    return new DiskQueue() {
      @Override
      public int readAlignment(Device device) {
        return FakeDevice.SECTOR_BYTES;
      }

      @Override
      public void write(
          Device device, long at, NativeBuffer from, int offset, int length, Completion done) {
        requests.add(new Write((FakeDevice) device, at, from, offset, length, done, wake));
      }

      @Override
      public void offload(BlockingWork work, Completion done) {
        requests.add(
            new Request(done, wake) {
              @Override
              void takeEffect() throws IOException {
                work.run();
              }
            });
      }
    };
  }

  /** Whether {@link #step} has anything to do. */
  public boolean isBusy() {
    return requests.stream().anyMatch(request -> !request.isHeld());
  }

  /** Takes one request a stage further. False if there is none that can go on. */
  public boolean step() {
    List<Request> ready = requests.stream().filter(request -> !request.isHeld()).toList();
    if (ready.isEmpty()) {
      return false;
    }
    Request request = ready.get(random.nextInt(ready.size()));
    if (!request.slow || random.nextInt(SLOWNESS) == 0) {
      request.advance();
    }
    return true;
  }

  /** Keeps the writes that the test picks from starting, until it picks others. */
  public void hold(Predicate<Target> writes) {
    held = writes;
  }

  /** Lets so many blocking writes through, and cuts the power in the next. Negative for never. */
  public void cutPowerAfter(int blockingWrites) {
    writesUntilCut = blockingWrites;
  }

  void onBlockingWrite() {
    if (writesUntilCut >= 0 && writesUntilCut-- == 0) {
      throw new PowerCut();
    }
  }

  /** Takes back the failures that were ordered and have not happened. */
  public void heal() {
    for (FakeDevice device : devices) {
      device.failReads(0);
      device.failWrites(0);
    }
  }

  /** Forgets all requests. Writes that had started are readable, and not durable. */
  public void killProcess() {
    requests.clear();
    writesUntilCut = -1;
    held = target -> false;
  }

  /** Forgets all requests, and tears every write that is neither complete nor held. */
  public void cutPower() {
    for (Request request : requests) {
      if (request instanceof Write write && !request.started && !request.isHeld()) {
        write.land();
      }
    }
    killProcess();
    devices.forEach(FakeDevice::tearUnflushed);
  }

  private abstract class Request {
    final boolean slow = random.nextInt(10) == 0;
    private final DiskQueue.Completion done;
    private final Runnable wake;
    boolean started;
    IOException failure;

    Request(DiskQueue.Completion done, Runnable wake) {
      this.done = done;
      this.wake = wake;
    }

    abstract void takeEffect() throws IOException;

    void end() throws IOException {}

    boolean isHeld() {
      return false;
    }

    void advance() {
      boolean ends = started;
      started = true;
      try {
        if (ends) {
          end();
        } else {
          takeEffect();
        }
      } catch (IOException e) {
        failure = e;
      }
      if (ends) {
        requests.remove(this);
        done.onComplete(failure);
        wake.run();
      }
    }
  }

  private final class Write extends Request {
    private final Target target;
    private final NativeBuffer from;
    private final int offset;
    private final byte[] bytes;
    private FakeDevice.Unflushed landed;

    Write(
        FakeDevice device,
        long position,
        NativeBuffer from,
        int offset,
        int length,
        DiskQueue.Completion done,
        Runnable wake) {
      super(done, wake);
      this.from = from;
      this.offset = offset;
      target = new Target(device, position, length);
      bytes = FakeDevice.bytesOf(from, offset, length);
    }

    void land() {
      landed = target.device().land(target.position(), bytes);
    }

    @Override
    void takeEffect() {
      land();
    }

    @Override
    void end() throws IOException {
      assertThat(Arrays.equals(FakeDevice.bytesOf(from, offset, bytes.length), bytes))
          .as("a buffer stays as it is while it is being written")
          .isTrue();
      target.device().complete(landed);
    }

    @Override
    boolean isHeld() {
      return !started && held.test(target);
    }
  }

  /** For a shard with a queue of its own, whose every step of work takes 100 µs. */
  public Scheduler newScheduler(Runnable onCompletion) {
    AtomicLong nanos = new AtomicLong();
    return new Scheduler(() -> nanos.addAndGet(100_000), newQueue(onCompletion));
  }
}
