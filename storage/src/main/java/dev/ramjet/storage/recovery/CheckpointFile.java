package dev.ramjet.storage.recovery;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.WaitingDiskQueue;
import dev.ramjet.storage.format.IndexPage;
import dev.ramjet.storage.format.LogPosition;
import dev.ramjet.storage.index.SetName;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Reads one shard's file of a checkpoint from start to end, a chunk ahead of its user. */
final class CheckpointFile implements AutoCloseable {
  private final Device file;
  private final long fileId;
  private final long sizeBytes;
  private final WaitingDiskQueue disk;
  private final IndexPage page = new IndexPage();
  private final Int2ObjectHashMap<SetName> sets = new Int2ObjectHashMap<>();
  private final int chunkPages;
  private NativeBuffer chunk;
  private NativeBuffer nextChunk;
  private boolean reading;
  private @Nullable IOException failure;
  private int pageNumber = -1;

  /** How many entries of the section at hand have been loaded. Its user keeps count. */
  int nextEntry;

  CheckpointFile(Device file, long fileId, int chunkPages, WaitingDiskQueue disk)
      throws IOException {
    this.file = file;
    this.fileId = fileId;
    this.chunkPages = chunkPages;
    this.disk = disk;
    sizeBytes = file.sizeBytes() & -BLOCK_BYTES;
    chunk = new NativeBuffer(chunkPages * BLOCK_BYTES);
    nextChunk = new NativeBuffer(chunkPages * BLOCK_BYTES);
    readAhead(0);
  }

  /** What its shard noted when it began the file. */
  record Start(LogPosition position, long timeSeconds) {}

  Start readStart(int tagBits) throws UnusableCheckpointException {
    nextPage();
    page.nextSection();
    if (page.key() != tagBits) {
      throw new UnusableCheckpointException(file, "its tags have another width");
    }
    Start start = new Start(page.position(), page.positionTimeSeconds());
    advance();
    return start;
  }

  /** The page, at a section of this partition's entries; null when there are no more. */
  @Nullable IndexPage entriesOf(int partition) {
    return page.type() == IndexPage.Section.ENTRIES && page.key() == partition ? page : null;
  }

  /** Moves to the next section of entries, or to the end. */
  void advance() throws UnusableCheckpointException {
    nextEntry = 0;
    while (true) {
      while (!page.nextSection()) {
        nextPage();
      }
      if (page.type() != IndexPage.Section.SET) {
        return;
      }
      sets.put(page.key(), SetName.copyOf(page.content()));
    }
  }

  SetName setOf(int id) {
    return requireNonNull(sets.get(id));
  }

  private void nextPage() throws UnusableCheckpointException {
    if ((long) ++pageNumber * BLOCK_BYTES >= sizeBytes) {
      throw new UnusableCheckpointException(file, "it is missing or cut short");
    }
    if (pageNumber % chunkPages == 0) {
      takeChunk();
    }
    int at = pageNumber % chunkPages * BLOCK_BYTES;
    if (!IndexPage.isIntact(chunk, at, fileId, pageNumber)) {
      throw new UnusableCheckpointException(
          file, "page " + pageNumber + " is damaged or of another checkpoint");
    }
    page.wrap(chunk.addressOffset() + at);
  }

  private void takeChunk() throws UnusableCheckpointException {
    awaitRead();
    if (failure != null) {
      throw new UnusableCheckpointException(file, String.valueOf(failure.getMessage()));
    }
    NativeBuffer used = chunk;
    chunk = nextChunk;
    nextChunk = used;
    readAhead((long) (pageNumber + chunkPages) * BLOCK_BYTES);
  }

  private void readAhead(long position) {
    int length = (int) Math.min(nextChunk.capacity(), sizeBytes - position);
    if (length > 0) {
      reading = true;
      disk.read(
          file,
          position,
          nextChunk,
          0,
          length,
          result -> {
            reading = false;
            failure = result;
          });
    }
  }

  private void awaitRead() {
    while (reading) {
      disk.completeOne();
    }
  }

  @Override
  public void close() {
    awaitRead();
    chunk.close();
    nextChunk.close();
  }
}
