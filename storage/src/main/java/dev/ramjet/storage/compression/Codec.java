package dev.ramjet.storage.compression;

import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.device.Fence;
import dev.ramjet.storage.format.PackedBody;
import dev.ramjet.storage.format.StoredRecord;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One shard's way between plain bodies and stored ones. Only the log holds compressed records: the
 * cache, operations, scans, exports and observers all get plain ones. What a method returns is
 * valid until its next call, or the next tick.
 */
public final class Codec implements AutoCloseable {
  private final Packer packer;
  private final Unpacker forKeys;
  private final Unpacker forWalks;
  private final @Nullable Trainer trainer;

  public Codec(
      int shard, Compression method, Dictionaries dictionaries, DiskQueue disk, Fence fence) {
    packer = new Packer(method, dictionaries);
    forKeys = new Unpacker(dictionaries);
    forWalks = new Unpacker(dictionaries);
    trainer = shard == 0 ? new Trainer(dictionaries, disk, fence) : null;
  }

  /** Returns a {@link PackedBody}, or null if the body is to be stored as it is. */
  public @Nullable DirectBuffer pack(DirectBuffer body) {
    return packer.pack(body);
  }

  /** The plain form of a record that has just been written with the last body to be packed. */
  public StoredRecord beforePacking(StoredRecord written) {
    return packer.beforePacking(written);
  }

  /** Returns the record itself if it is plain, and one of kind {@code DAMAGED} if it cannot be. */
  public StoredRecord plain(StoredRecord stored) {
    return forKeys.plain(stored);
  }

  /** The same in other memory, since the sink of a scan or an export may run an operation. */
  public StoredRecord plainForSink(StoredRecord stored) {
    return forWalks.plain(stored);
  }

  public long damagedReads() {
    return forKeys.failures() + forWalks.failures();
  }

  /** Gives back the memory that large records took, and starts any training that is due. */
  public void tick() {
    packer.shrink();
    forKeys.shrink();
    forWalks.shrink();
    if (trainer != null) {
      trainer.tick();
    }
  }

  public boolean isIdle() {
    return trainer == null || trainer.isIdle();
  }

  @Override
  public void close() {
    CloseHelper.closeAll(packer, forKeys, forWalks, trainer);
  }
}
