package dev.ramjet.storage.device;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.support.NativeBuffer;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** One file on a {@link FakeDisk}, which lists what may go wrong with it. */
public class FakeDevice implements Device {
  static final int SECTOR_BYTES = 512;

  /** A write that can be read, and that a power cut would still tear. */
  static final class Unflushed {
    private final int position;
    private final byte[] before;

    private Unflushed(int position, byte[] before) {
      this.position = position;
      this.before = before;
    }

    private boolean overlaps(Unflushed other) {
      return position < other.position + other.before.length
          && other.position < position + before.length;
    }
  }

  private final FakeDisk disk;
  private final Random random;
  private final String name;
  private final List<Unflushed> unflushed = new ArrayList<>();
  private final List<Integer> badPositions = new ArrayList<>();
  private byte[] bytes = new byte[0];
  private long capacityBytes;
  private long roomBytes = Long.MAX_VALUE;
  private int writesToFail;
  private int readsToFail;

  FakeDevice(FakeDisk disk, Random random, String name, long capacityBytes) {
    this.disk = disk;
    this.random = random;
    this.name = name;
    this.capacityBytes = capacityBytes;
  }

  // What a test does to it

  /** Its very bytes, for the test to look at or to damage. */
  public byte[] bytes() {
    return bytes;
  }

  public void replaceBytes(byte[] content) {
    bytes = content.clone();
    unflushed.clear();
  }

  /** Where some text first stands. */
  public int positionOf(String text) {
    int position = new String(bytes, StandardCharsets.ISO_8859_1).indexOf(text);
    assertThat(position).as("the position of %s", text).isNotNegative();
    return position;
  }

  public void flipBit(int position) {
    bytes[position] ^= (byte) (1 << random.nextInt(Byte.SIZE));
  }

  public void flipAnyBit() {
    if (bytes.length > 0) {
      flipBit(random.nextInt(bytes.length));
    }
  }

  public void setCapacityBytes(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /** The size at which its file system is full. */
  public void setRoomBytes(long roomBytes) {
    this.roomBytes = roomBytes;
  }

  public void failWrites(int count) {
    writesToFail = count;
  }

  /** Makes every read of a position fail, until it is written again. */
  public void spoil(int position) {
    badPositions.add(position);
  }

  public void failReads(int count) {
    readsToFail = count;
  }

  // What Ramjet does to it

  @Override
  public String name() {
    return name;
  }

  @Override
  public long sizeBytes() {
    return bytes.length;
  }

  @Override
  public long capacityBytes() {
    return capacityBytes;
  }

  @Override
  public void read(long position, NativeBuffer into, int offset, int length) throws IOException {
    requireAligned(position | offset | length, SECTOR_BYTES);
    if (readsToFail > 0
        || badPositions.stream().anyMatch(bad -> bad >= position && bad < position + length)) {
      readsToFail = Math.max(0, readsToFail - 1);
      throw new IOException("Input/output error");
    }
    if (position + length > bytes.length) {
      throw new EOFException(name + " ends before byte " + (position + length));
    }
    into.putBytes(offset, bytes, (int) position, length);
  }

  @Override
  public void write(long position, NativeBuffer from, int offset, int length) throws IOException {
    Unflushed write = land(position, bytesOf(from, offset, length));
    disk.onBlockingWrite();
    complete(write);
  }

  @Override
  public void flush() {
    unflushed.clear();
  }

  @Override
  public void reserve() {}

  @Override
  public void extendTo(long sizeBytes) throws IOException {
    if (sizeBytes <= bytes.length) {
      return;
    }
    // A power cut or a full file system stops it part of the way.
    long reached = bytes.length + (random.nextLong(sizeBytes - bytes.length) & -BLOCK_BYTES);
    growTo(Math.min(reached, roomBytes));
    disk.onBlockingWrite();
    if (sizeBytes > roomBytes) {
      throw new IOException("No space left on device");
    }
    growTo(sizeBytes);
  }

  @Override
  public void close() {}

  // The stages of a write

  static byte[] bytesOf(NativeBuffer from, int offset, int length) {
    requireAligned(offset | length, BLOCK_BYTES);
    byte[] copy = new byte[length];
    from.getBytes(offset, copy);
    return copy;
  }

  /** Null if the file system has no room for it. */
  Unflushed land(long position, byte[] content) {
    requireAligned(position, BLOCK_BYTES);
    long end = position + content.length;
    if (end > Math.max(bytes.length, roomBytes)) {
      return null;
    }
    growTo(end);
    Unflushed write =
        new Unflushed((int) position, Arrays.copyOfRange(bytes, (int) position, (int) end));
    System.arraycopy(content, 0, bytes, (int) position, content.length);
    badPositions.removeIf(bad -> bad >= position && bad < end);
    unflushed.add(write);
    return write;
  }

  void complete(Unflushed write) throws IOException {
    if (write == null) {
      throw new IOException("No space left on device");
    }
    unflushed.remove(write);
    if (writesToFail > 0) {
      writesToFail--;
      tear(write);
      throw new IOException("Input/output error");
    }
    // What an earlier process left unflushed in the same place can no longer come undone.
    unflushed.removeIf(write::overlaps);
  }

  void tearUnflushed() {
    unflushed.reversed().forEach(this::tear);
    unflushed.clear();
  }

  private void tear(Unflushed write) {
    double[] shares = {0, 0, 0.05, 0.5, 1};
    double lostShare = shares[random.nextInt(shares.length)];
    double zeroedShare = shares[random.nextInt(shares.length)];
    for (int at = 0; at < write.before.length; at += SECTOR_BYTES) {
      int position = write.position + at;
      if (random.nextDouble() >= lostShare) {
        continue;
      }
      if (random.nextDouble() < zeroedShare) {
        Arrays.fill(bytes, position, position + SECTOR_BYTES, (byte) 0);
      } else {
        System.arraycopy(write.before, at, bytes, position, SECTOR_BYTES);
      }
    }
  }

  private void growTo(long sizeBytes) {
    if (sizeBytes > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.toIntExact(sizeBytes));
    }
  }

  private static void requireAligned(long bits, int alignment) {
    if (bits % alignment != 0) {
      throw new AssertionError("direct I/O must be aligned to " + alignment + " bytes");
    }
  }
}
