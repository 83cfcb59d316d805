package dev.ramjet.storage.device;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.support.NativeBuffer;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.OptionalLong;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A file or raw block device, locked while it is open. */
public final class FileDevice implements Device {

  private static final int EXTEND_CHUNK_BYTES = 1 << 20;

  /** Left free when a file grows, for the index files and the rest of the system. */
  private static final long FILE_SYSTEM_MARGIN_BYTES = 256L << 20;

  private final Path path;
  private final FileChannel channel;
  private final boolean created;
  private final boolean raw;
  private final long capacityBytes;
  private @Nullable DirectFile direct;

  private FileDevice(Path path, FileChannel channel, boolean created, OptionalLong sizeBytes)
      throws IOException {
    this.path = path;
    this.channel = channel;
    this.created = created;
    raw = !Files.isRegularFile(path);
    capacityBytes = sizeBytes.orElse(raw ? channel.size() : GROWS);
  }

  /**
   * Opens the device, or creates it as an empty file, which {@link #close} removes again if nothing
   * was written.
   *
   * @param direct whether to bypass the page cache, where the system allows it
   */
  public static FileDevice open(Path path, OptionalLong sizeBytes, boolean direct)
      throws IOException {
    boolean created = Files.notExists(path);
    if (created) {
      create(path);
    }
    FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
    FileDevice device = new FileDevice(path, channel, created, sizeBytes);
    try {
      device.lock();
      device.direct = direct ? DirectFile.open(path, device.raw) : null;
      if (device.direct != null && channel.size() > 0) {
        device.direct.probeSectorSize();
      }
      return device;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /**
   * Opens the device so that it cannot be written, unless a node has it; none can start meanwhile.
   */
  public static FileDevice openToRead(Path path, OptionalLong sizeBytes) throws IOException {
    FileChannel channel = FileChannel.open(path, StandardOpenOption.READ);
    try {
      if (channel.tryLock(0, Long.MAX_VALUE, /* shared= */ true) == null) {
        throw new IOException(path + " is in use; stop its node first");
      }
      return new FileDevice(path, channel, /* created= */ false, sizeBytes);
    } catch (IOException e) {
      channel.close();
      throw e;
    } catch (OverlappingFileLockException e) {
      channel.close();
      throw new IOException(path + " is listed twice, perhaps through a link; list it once", e);
    }
  }

  private static void create(Path path) throws IOException {
    Path folder = requireNonNull(path.toAbsolutePath().getParent());
    if (folder.startsWith("/dev") && !folder.startsWith("/dev/shm")) {
      throw new IOException("there is no such block device; check its path");
    }
    Path existing = folder;
    while (Files.notExists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    Files.createDirectories(folder);
    Files.createFile(path, OwnerOnly.FILE);
    // A file's bytes survive a power cut only if every new name on the way to it does.
    for (Path step = folder; step != null && step.startsWith(existing); step = step.getParent()) {
      try (FileChannel directory = FileChannel.open(step)) {
        directory.force(true);
      }
    }
  }

  private void lock() throws IOException {
    try {
      if (channel.tryLock() == null) {
        throw new IOException("another process is using it; stop that one, or name another device");
      }
    } catch (OverlappingFileLockException e) {
      throw new IOException("it is listed twice, perhaps through a link; list it once", e);
    }
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public long sizeBytes() throws IOException {
    return channel.size();
  }

  @Override
  public long capacityBytes() {
    return capacityBytes;
  }

  @Override
  public void read(long position, NativeBuffer into, int offset, int length) throws IOException {
    ByteBuffer bytes = into.slice(offset, length);
    while (bytes.hasRemaining()) {
      long next = position + bytes.position();
      if ((direct != null ? direct.read(bytes, next) : channel.read(bytes, next)) <= 0) {
        throw new EOFException(name() + " ends before byte " + (position + length));
      }
    }
  }

  @Override
  public void write(long position, NativeBuffer from, int offset, int length) throws IOException {
    writeUnflushed(position, from.slice(offset, length));
    flush();
  }

  private void writeUnflushed(long position, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      long next = position + bytes.position();
      if ((direct != null ? direct.write(bytes, next) : channel.write(bytes, next)) == 0) {
        throw new IOException(name() + " takes no bytes at " + next);
      }
    }
  }

  @Override
  public void flush() throws IOException {
    channel.force(false);
  }

  @Override
  public void reserve() throws IOException {
    long sizeBytes = sizeBytes();
    if (raw && capacityBytes > sizeBytes) {
      throw new IOException(
          "it has %d bytes, fewer than its size of %d; leave size out to use all of it"
              .formatted(sizeBytes, capacityBytes));
    }
    if (capacityBytes > sizeBytes) {
      if (sizeBytes == 0) {
        requireRoom(capacityBytes);
      }
      if (direct != null) {
        direct.reserve(capacityBytes);
      }
    }
  }

  private void requireRoom(long bytes) throws IOException {
    long usable = Files.getFileStore(path).getUsableSpace();
    if (usable < bytes) {
      throw new IOException(
          "it needs %d MiB and its file system has %d MiB free; free some space or lower its size"
              .formatted(bytes >> 20, usable >> 20));
    }
  }

  @Override
  public void extendTo(long sizeBytes) throws IOException {
    long start = sizeBytes() & -BLOCK_BYTES;
    if (capacityBytes == GROWS) {
      requireRoom(sizeBytes - start + FILE_SYSTEM_MARGIN_BYTES);
    }
    try (NativeBuffer zeroes = NativeBuffer.zeroed(EXTEND_CHUNK_BYTES)) {
      for (long position = start; position < sizeBytes; position += EXTEND_CHUNK_BYTES) {
        int length = (int) Math.min(EXTEND_CHUNK_BYTES, sizeBytes - position);
        writeUnflushed(position, zeroes.slice(0, length));
      }
    }
    flush();
    if (direct != null && start == 0) {
      direct.probeSectorSize();
    }
  }

  @Override
  public int descriptor() {
    return direct == null ? NO_DESCRIPTOR : direct.descriptor();
  }

  @Override
  public int sectorBytes() {
    return direct == null ? BLOCK_BYTES : direct.sectorBytes();
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      if (created && channel.size() == 0) {
        Files.deleteIfExists(path);
      }
    } finally {
      CloseHelper.close(direct);
    }
  }
}
