package dev.ramjet.storage.compression;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.format.Dictionary;
import dev.ramjet.storage.format.Superblock;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The dictionaries of which a store's first device holds both copies. None is ever changed or
 * removed, so nothing need count the records that use it. Any thread may read; the {@link Trainer}
 * alone adds.
 */
public final class Dictionaries {
  private static final Logger LOG = LoggerFactory.getLogger(Dictionaries.class);

  private final Device device;
  private final Superblock.Identity identity;
  private final List<Dictionary> all = new CopyOnWriteArrayList<>();
  private final Samples samples = new Samples();
  private volatile Dictionary current = Dictionary.NONE;
  private int nextSlot;

  private Dictionaries(Device device, Superblock.Identity identity) {
    this.device = device;
    this.identity = identity;
  }

  /** Reads them, and writes again each copy that is damaged or that a crash left unwritten. */
  public static Dictionaries recover(Device first, Superblock.Identity identity)
      throws IOException {
    Dictionaries dictionaries = new Dictionaries(first, identity);
    for (StoredSlot slot : StoredSlot.readAll(first, identity.storeId())) {
      dictionaries.recover(slot);
    }
    return dictionaries;
  }

  private void recover(StoredSlot slot) throws IOException {
    nextSlot = slot.number() + 1;
    Dictionary dictionary = slot.dictionary();
    if (dictionary == null) {
      LOG.error(
          "namespace {}: both copies of a compression dictionary on {} are damaged, and so is every"
              + " record that needs it; ramjet inspect lists them",
          identity.namespace(),
          device.name());
      return;
    }
    try (NativeBuffer buffer = new NativeBuffer(Dictionary.SLOT_BYTES)) {
      dictionary.write(buffer, slot.number(), storeId());
      for (long position : slot.badCopies()) {
        device.write(position, buffer, 0, buffer.capacity());
      }
    }
    all.add(dictionary);
    current = dictionary;
  }

  public int count() {
    return all.size();
  }

  /** The one to compress with. */
  Dictionary current() {
    return current;
  }

  @Nullable Dictionary withId(int id) {
    return id == Dictionary.NONE.id()
        ? Dictionary.NONE
        : all.stream().filter(each -> each.id() == id).findFirst().orElse(null);
  }

  Samples samples() {
    return samples;
  }

  // For the trainer

  List<Dictionary> all() {
    return List.copyOf(all);
  }

  Device device() {
    return device;
  }

  long storeId() {
    return identity.storeId();
  }

  int nextSlot() {
    return nextSlot;
  }

  void use(Dictionary stored) {
    current = stored;
  }

  /** Takes one that has been flushed to the next slot. */
  void add(Dictionary stored) {
    all.add(stored);
    current = stored;
    nextSlot++;
    LOG.info(
        "namespace {}: trained compression dictionary {} of at most {}",
        identity.namespace(),
        nextSlot,
        Dictionary.SLOTS);
  }
}
