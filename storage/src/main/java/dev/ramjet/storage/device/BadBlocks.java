package dev.ramjet.storage.device;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;

import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;

/**
 * Turns blocks that a working device cannot read into zeroes. Checksums then show them as damage,
 * which another copy can mend, and the rest of their segment can be cleaned.
 *
 * <p>Damage is for good, so a device that fails now and then, or everywhere, must not pass for one
 * with bad blocks. A block is bad only if it fails every time, the device's first block reads after
 * each failure, and few blocks near it are like it.
 */
public final class BadBlocks {
  private static final int TRIES = 8;
  private static final int MOST_IN_ONE_READ = 16;

  private BadBlocks() {}

  /** Reads through a queue and, if that fails, once more a block at a time. */
  public static void readAround(
      DiskQueue disk,
      Device device,
      long position,
      NativeBuffer into,
      int offset,
      int length,
      DiskQueue.Completion done) {
    disk.read(
        device,
        position,
        into,
        offset,
        length,
        failure -> {
          if (failure == null) {
            done.onComplete(null);
          } else {
            salvage(disk, device, position, into, offset, length, done);
          }
        });
  }

  /** The second step alone, for a caller whose first read must allocate nothing. */
  public static void salvage(
      DiskQueue disk,
      Device device,
      long position,
      NativeBuffer into,
      int offset,
      int length,
      DiskQueue.Completion done) {
    disk.offload(() -> readEachBlock(device, position, into, offset, length), done);
  }

  /** Both steps, for a caller that may block. Returns false if any block is bad. */
  public static boolean read(
      Device device, long position, NativeBuffer into, int offset, int length) throws IOException {
    try {
      device.read(position, into, offset, length);
      return true;
    } catch (IOException _) {
      return readEachBlock(device, position, into, offset, length);
    }
  }

  private static boolean readEachBlock(
      Device device, long position, NativeBuffer into, int offset, int length) throws IOException {
    int bad = 0;
    for (int at = 0, piece; at < length; at += piece) {
      piece = Math.min(length - at, BLOCK_BYTES - (int) ((position + at) % BLOCK_BYTES));
      if (!readOrZero(device, position + at, into, offset + at, piece)
          && ++bad > MOST_IN_ONE_READ) {
        throw new IOException(
            "more than " + MOST_IN_ONE_READ + " blocks near byte " + position + " cannot be read");
      }
    }
    return bad == 0;
  }

  /** Returns false for a bad block. */
  private static boolean readOrZero(
      Device device, long position, NativeBuffer into, int offset, int length) throws IOException {
    for (int tried = 0; tried < TRIES; tried++) {
      try {
        device.read(position, into, offset, length);
        return true;
      } catch (IOException _) {
        device.read(0, into, offset, length);
      }
    }
    into.zero(offset, length);
    return false;
  }
}
