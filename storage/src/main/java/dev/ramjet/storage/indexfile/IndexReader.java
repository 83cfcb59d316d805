package dev.ramjet.storage.indexfile;

import static dev.ramjet.storage.support.NativeBuffer.BLOCK_BYTES;
import static java.util.Objects.requireNonNull;

import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.device.Fence;
import dev.ramjet.storage.format.IndexPage;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Fills one shard's slices of the index, from the writer's buffers, the page cache or the file.
 * Slices that want the same page at the same time share one read.
 *
 * <p>Each method returns whether the index can answer now. If not, it runs {@code then} later, and
 * the caller asks again. A page that is damaged or unreadable stops the namespace, as no merge
 * could get past it; a restart rebuilds the index.
 */
public final class IndexReader implements AutoCloseable {
  /** For background work, which asks again at each poll. */
  public static final Runnable AT_NEXT_POLL = () -> {};

  private static final int MAX_READS_IN_FLIGHT = 512;
  private static final int PAGES_AHEAD = 32;

  private final ShardIndex index;
  private final IndexWriter writer;
  private final PageCache cache;
  private final Fence fence;
  private final DiskQueue disk;
  private final IndexPage view = new IndexPage();
  private final Long2ObjectHashMap<Read> byFirstPage = new Long2ObjectHashMap<>();
  private final ArrayDeque<Read> waiting = new ArrayDeque<>();
  private final ArrayDeque<Read> idleReads = new ArrayDeque<>();
  private final ArrayDeque<NativeBuffer> idleBuffers = new ArrayDeque<>();

  /** The last read for work that goes through the file in order. */
  private @Nullable Read ahead;

  private int inFlight;
  private long reads;
  private long readBytes;

  public IndexReader(
      ShardIndex index, IndexWriter writer, PageCache cache, Fence fence, DiskQueue disk) {
    this.index = index;
    this.writer = writer;
    this.cache = cache;
    this.fence = fence;
    this.disk = disk;
  }

  /** For one tag. */
  public boolean fetch(int partition, long tag, Slice slice, Runnable then) {
    return isReady(partition, tag, slice, then)
        && (index.knows(partition, tag, slice) || fill(slice, 0, then));
  }

  /** For the tags from this one on, as far as about so many pages reach. */
  public boolean fetchFrom(int partition, long fromTag, int pages, Slice slice, Runnable then) {
    return isReady(partition, fromTag, slice, then)
        && (index.knowsFrom(partition, fromTag, pages, slice) || fill(slice, 0, then));
  }

  /** For a whole stored range, when the following ones will be wanted next. */
  public boolean fetchInOrder(int partition, long fromTag, Slice slice) {
    return isReady(partition, fromTag, slice, AT_NEXT_POLL)
        && (index.knowsFrom(partition, fromTag, ShardIndex.WHOLE_RANGE, slice)
            || fill(slice, PAGES_AHEAD, AT_NEXT_POLL));
  }

  /** Whether a slice may be aimed at a tag. Any truncations that its range owes are paid first. */
  public boolean isReady(int partition, long tag, Slice slice, Runnable then) {
    return !slice.isAwaited()
        && (!index.owesTruncation(partition, tag) || payTruncations(partition, tag, slice, then));
  }

  /** It has a slice of its own, or each request's would grow to the size of a range. */
  private boolean payTruncations(int partition, long tag, Slice waiting, Runnable then) {
    Slice whole = new Slice();
    Runnable onRead =
        () -> {
          index.payTruncations(whole);
          waiting.setAwaited(false);
          then.run();
        };
    if (index.aimAtWholeRange(partition, tag, whole) || fill(whole, 0, onRead)) {
      index.payTruncations(whole);
      return true;
    }
    waiting.setAwaited(true);
    return false;
  }

  private boolean fill(Slice slice, int pagesAhead, Runnable then) {
    if (fillFromMemory(slice, pagesAhead > 0 ? ahead : null)) {
      return true;
    }
    IndexWriter.File file = writer.file(slice.fileId());
    int first = slice.firstPage();
    int end = Math.min(Math.max(slice.endPage(), first + pagesAhead), file.writtenPages);
    long name = PageCache.nameOf(file.id, first);
    Read read = byFirstPage.get(name);
    if (read == null || read.endPage < end) {
      read = idleReads.isEmpty() ? new Read() : idleReads.removeLast();
      read.prepare(file, first, end);
      byFirstPage.put(name, read);
      waiting.add(read);
    }
    read.readsAhead |= pagesAhead > 0;
    read.slices.add(slice);
    read.waiters.add(then);
    slice.setAwaited(true);
    startWaiting();
    return false;
  }

  private boolean fillFromMemory(Slice slice, @Nullable Read read) {
    IndexWriter.File file = writer.file(slice.fileId());
    for (int page = slice.firstPage(); page < slice.endPage(); page++) {
      if (addressOf(file, page, read) == PageCache.MISS) {
        return false;
      }
    }
    for (int page = slice.firstPage(); page < slice.endPage(); page++) {
      slice.fillFrom(view.wrap(addressOf(file, page, read)), page);
    }
    return true;
  }

  private long addressOf(IndexWriter.File file, int page, @Nullable Read read) {
    if (page >= file.writtenPages) {
      return writer.unwrittenPage(page);
    }
    return read != null && read.has(file, page) ? read.addressOf(page) : cache.find(file.id, page);
  }

  private void startWaiting() {
    while (inFlight < MAX_READS_IN_FLIGHT && !waiting.isEmpty()) {
      waiting.remove().start();
    }
  }

  public boolean isIdle() {
    return inFlight == 0;
  }

  public long reads() {
    return reads;
  }

  public long readBytes() {
    return readBytes;
  }

  @Override
  public void close() {
    if (ahead != null) {
      ahead.recycle();
    }
    idleBuffers.forEach(NativeBuffer::close);
  }

  private final class Read implements DiskQueue.Completion {
    final List<Slice> slices = new ArrayList<>();
    final List<Runnable> waiters = new ArrayList<>();
    int firstPage;
    int endPage;
    boolean readsAhead;
    private IndexWriter.@Nullable File file;
    private @Nullable NativeBuffer buffer;

    void prepare(IndexWriter.File file, int firstPage, int endPage) {
      this.file = file;
      this.firstPage = firstPage;
      this.endPage = endPage;
      readsAhead = false;
    }

    void start() {
      int length = (endPage - firstPage) * BLOCK_BYTES;
      boolean pooled = length == BLOCK_BYTES && !idleBuffers.isEmpty();
      buffer = pooled ? idleBuffers.removeLast() : new NativeBuffer(length);
      inFlight++;
      reads++;
      readBytes += length;
      disk.read(
          requireNonNull(file).device, (long) firstPage * BLOCK_BYTES, buffer, 0, length, this);
    }

    boolean has(IndexWriter.File wanted, int page) {
      return wanted == file && page >= firstPage && page < endPage;
    }

    long addressOf(int page) {
      return requireNonNull(buffer).addressOffset() + (long) (page - firstPage) * BLOCK_BYTES;
    }

    @Override
    public void onComplete(@Nullable IOException failure) {
      IndexWriter.File source = requireNonNull(file);
      long name = PageCache.nameOf(source.id, firstPage);
      if (byFirstPage.get(name) == this) {
        byFirstPage.remove(name);
      }
      boolean intact = failure == null && isIntact(source);
      for (int i = 0; i < slices.size(); i++) {
        Slice slice = slices.get(i);
        slice.setAwaited(false);
        // The file of a stale slice may rightly have been written over since.
        if (!slice.isStale()) {
          if (intact) {
            fillFromMemory(slice, this);
          } else {
            stop(source, failure);
          }
        }
      }
      if (intact && endPage - firstPage == 1) {
        cache.offer(source.id, firstPage, addressOf(firstPage));
      }
      for (int i = 0; i < waiters.size(); i++) {
        waiters.get(i).run();
      }
      slices.clear();
      waiters.clear();
      retire(intact);
    }

    private boolean isIntact(IndexWriter.File source) {
      for (int page = firstPage; page < endPage; page++) {
        int at = (page - firstPage) * BLOCK_BYTES;
        if (!IndexPage.isIntact(requireNonNull(buffer), at, source.id, page)) {
          return false;
        }
      }
      return true;
    }

    private void stop(IndexWriter.File source, @Nullable IOException failure) {
      fence.raise(
          "%s %s at byte %d"
              .formatted(
                  source.device.name(),
                  failure == null ? "is damaged" : "cannot be read (" + failure.getMessage() + ")",
                  (long) firstPage * BLOCK_BYTES),
          "no record is lost: check that disk, then restart to rebuild the index");
    }

    private void retire(boolean intact) {
      Read done = this;
      if (readsAhead && intact) {
        done = ahead;
        ahead = this;
      }
      if (done != null) {
        done.recycle();
      }
      inFlight--;
      startWaiting();
    }

    void recycle() {
      NativeBuffer used = requireNonNull(buffer);
      if (used.capacity() == BLOCK_BYTES) {
        idleBuffers.add(used);
      } else {
        used.close();
      }
      buffer = null;
      idleReads.add(this);
    }
  }
}
