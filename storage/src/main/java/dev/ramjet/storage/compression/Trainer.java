package dev.ramjet.storage.compression;

import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.device.Fence;
import dev.ramjet.storage.format.Dictionary;
import dev.ramjet.storage.support.NativeBuffer;
import java.util.List;

/**
 * Runs the rounds of training, from the first shard and on another thread. No shard hears of a new
 * dictionary until both its copies are flushed, so no record can outlive the one that it needs.
 */
final class Trainer implements AutoCloseable {
  private final Dictionaries dictionaries;
  private final DiskQueue disk;
  private final Fence fence;
  private final Training training = new Training();
  private final NativeBuffer slot = new NativeBuffer(Dictionary.SLOT_BYTES);
  private Dictionary chosen = Dictionary.NONE;
  private boolean busy;

  Trainer(Dictionaries dictionaries, DiskQueue disk, Fence fence) {
    this.dictionaries = dictionaries;
    this.disk = disk;
    this.fence = fence;
  }

  void tick() {
    if (busy || fence.isRaised() || !dictionaries.samples().isEnough()) {
      return;
    }
    busy = true;
    List<byte[]> samples = dictionaries.samples().take();
    Dictionary current = dictionaries.current();
    List<Dictionary> stored = dictionaries.all();
    boolean mayAdd = dictionaries.nextSlot() < Dictionary.SLOTS;
    disk.offload(() -> chosen = training.choose(samples, current, stored, mayAdd), _ -> onChosen());
  }

  private void onChosen() {
    Dictionary known = dictionaries.withId(chosen.id());
    if (known == null) {
      chosen.write(slot, dictionaries.nextSlot(), dictionaries.storeId());
      write(0);
    } else {
      dictionaries.use(known);
      busy = false;
    }
  }

  private void write(int copy) {
    disk.write(
        dictionaries.device(),
        Dictionary.positionOf(dictionaries.nextSlot(), copy),
        slot,
        0,
        slot.capacity(),
        failure -> {
          if (failure != null) {
            busy = false;
            fence.raise(dictionaries.device(), failure);
          } else if (copy + 1 < Dictionary.COPIES) {
            write(copy + 1);
          } else {
            busy = false;
            dictionaries.add(chosen);
          }
        });
  }

  boolean isIdle() {
    return !busy;
  }

  @Override
  public void close() {
    slot.close();
  }
}
