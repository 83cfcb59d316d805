package dev.ramjet.storage.compression;

import dev.ramjet.storage.device.BadBlocks;
import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.WaitingDiskQueue;
import dev.ramjet.storage.format.Dictionary;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary's slot that has been written, as a start or an inspection finds it.
 *
 * @param dictionary null if neither copy is intact
 * @param badCopies where the copies stand that are not
 */
public record StoredSlot(int number, @Nullable Dictionary dictionary, List<Long> badCopies) {
  /** Leaves out a slot whose very first write was torn, since no record can need it. */
  public static List<StoredSlot> readAll(Device device, long storeId) throws IOException {
    List<StoredSlot> slots = new ArrayList<>();
    try (NativeBuffer buffer = new NativeBuffer(Dictionary.SLOT_BYTES)) {
      for (int number = 0; number < Dictionary.SLOTS; number++) {
        Dictionary intact = null;
        List<Long> badCopies = new ArrayList<>();
        for (int copy = 0; copy < Dictionary.COPIES; copy++) {
          long position = Dictionary.positionOf(number, copy);
          read(device, position, buffer);
          Dictionary found = Dictionary.read(buffer, number, storeId);
          if (found == null) {
            badCopies.add(position);
          } else {
            intact = found;
          }
        }
        if (intact != null || !Dictionary.isBlank(buffer)) {
          slots.add(new StoredSlot(number, intact, List.copyOf(badCopies)));
        }
      }
    }
    return slots;
  }

  /** A bad block is damage. A device that fails otherwise must not make the slot look free. */
  private static void read(Device device, long position, NativeBuffer into) throws IOException {
    WaitingDiskQueue disk = new WaitingDiskQueue(Runnable::run);
    @Nullable IOException[] failure = {null};
    BadBlocks.readAround(disk, device, position, into, 0, into.capacity(), e -> failure[0] = e);
    disk.completeAll();
    if (failure[0] != null) {
      throw failure[0];
    }
  }
}
