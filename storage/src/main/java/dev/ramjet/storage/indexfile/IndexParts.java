package dev.ramjet.storage.indexfile;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.index.IndexMemory;
import dev.ramjet.storage.index.ShardIndex;
import java.util.List;
import org.agrona.CloseHelper;

/** One shard's index with the means to keep it in its files, as a restart hands it to the shard. */
public record IndexParts(ShardIndex index, IndexWriter writer, PageCache cache, IndexRoom room)
    implements AutoCloseable {

  public static IndexParts of(
      int shard,
      int shardCount,
      ShardIndex index,
      IndexMemory memory,
      boolean evicts,
      List<Device> files) {
    PageCache cache = new PageCache(memory.pageCacheBytes(evicts) / shardCount);
    return new IndexParts(
        index,
        new IndexWriter(shard, files, index.shape(), cache),
        cache,
        new IndexRoom(index, memory, shardCount, files));
  }

  @Override
  public void close() {
    CloseHelper.closeAll(writer, cache, index);
  }
}
