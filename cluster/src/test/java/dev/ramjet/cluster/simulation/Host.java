package dev.ramjet.cluster.simulation;

import dev.ramjet.cluster.control.Identity;
import dev.ramjet.cluster.map.Profile;
import dev.ramjet.storage.compression.Compression;
import dev.ramjet.storage.device.FakeDevice;
import dev.ramjet.storage.device.FakeDisk;
import dev.ramjet.storage.device.FakeFolder;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.IndexMode;
import java.util.List;

/**
 * A machine: its disks, its clocks and its settings, which outlast the processes that run on it.
 */
final class Host implements Identity {
  /** What its disks held at some moment. */
  @SuppressWarnings("ArrayRecordComponent")
  record Image(byte[] device, long reachedSeconds, long clusterId, Profile.Vote vote) {}

  final String id;
  final int rack;
  final boolean holdsData;
  final FakeDisk disk;
  final FakeDevice device;
  final FakeFolder indexFolder;
  int shardCount;
  Compression compression = Compression.NONE;
  long cacheBytes;
  IndexMemory indexMemory;
  long wallSkewMillis;

  /** A slow disk keeps catch-ups and copies going while maps come and go. */
  long mostDiskNanos = World.MILLI;

  boolean isOn = true;

  /** Of the latest run, which may have ended. */
  Run process;

  private final World world;
  private final boolean isSeed;
  private final double clockRate;
  private long clusterId;
  private List<String> founders = List.of();
  private Profile.Vote vote;

  Host(World world, String id, int rack, boolean isSeed, boolean holdsData, long deviceBytes) {
    this.world = world;
    this.id = id;
    this.rack = rack;
    this.isSeed = isSeed;
    this.holdsData = holdsData;
    clockRate = 0.97 + 0.06 * world.random.nextDouble();
    disk = new FakeDisk(world.random);
    device = disk.newDevice(id + ".dat", deviceBytes);
    indexFolder = new FakeFolder(disk);
    chooseSettings();
  }

  void chooseSettings() {
    if (world.compresses) {
      compression =
          List.of(Compression.values()).get(world.random.nextInt(Compression.values().length));
    }
    shardCount = world.oneOf(1, 1, 2, 3);
    cacheBytes = world.oneOf(0, 300 << 10);
    indexMemory =
        world.chance(60)
            ? new IndexMemory(IndexMode.RAM, 1 << 20)
            : new IndexMemory(IndexMode.FLASH, world.oneOf(2 << 10, 0));
  }

  boolean isUp() {
    return process != null && process.isAlive();
  }

  long nanos() {
    return (long) (world.nowNanos() * clockRate) + id.hashCode() * 1_000_000_007L;
  }

  long wallMillis() {
    return world.wallMillis() + wallSkewMillis;
  }

  void countStart() {
    if (isSeed && vote == null) {
      renewVote();
    } else if (isSeed) {
      vote = new Profile.Vote(vote.id(), vote.starts() + 1);
    }
  }

  /** Its time errs late, as a superblock may be on its way. */
  Image image() {
    return new Image(device.bytes().clone(), process.storedSeconds() + 2, clusterId, vote);
  }

  void restore(Image image) {
    restoreDevice(image);
    clusterId = image.clusterId();
    vote = image.vote();
  }

  void restoreDevice(Image image) {
    device.replaceBytes(image.device());
    indexFolder.deleteAll();
  }

  void wipe(boolean raftToo) {
    device.replaceBytes(new byte[0]);
    if (raftToo) {
      indexFolder.deleteAll();
      clusterId = 0;
      vote = null;
    }
  }

  @Override
  public String clusterName() {
    return "simulated";
  }

  @Override
  public long clusterId() {
    return clusterId;
  }

  @Override
  public void adopt(long id, List<String> firstVoters) {
    clusterId = id;
    founders = firstVoters;
  }

  @Override
  public List<String> founders() {
    return founders;
  }

  @Override
  public Profile.Vote vote() {
    return vote;
  }

  @Override
  public void renewVote() {
    vote = new Profile.Vote(id + "-" + world.random.nextInt(1 << 30), 1);
  }
}
