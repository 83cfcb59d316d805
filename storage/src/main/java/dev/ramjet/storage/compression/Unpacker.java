package dev.ramjet.storage.compression;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.ramjet.storage.format.Dictionary;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.PackedBody;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.support.LogLimit;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where a stored body becomes plain. One shard's. */
final class Unpacker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Unpacker.class);
  private static final int FAILED = -1;

  private final Dictionaries dictionaries;
  private final Int2ObjectHashMap<ZstdDecompressCtx> zstdByDictionary = new Int2ObjectHashMap<>();
  private final PackedBody packed = new PackedBody();
  private final Scratch input = new Scratch();
  private final Scratch output = new Scratch();
  private final StoredRecord plain = new StoredRecord();
  private final LogLimit logLimit = new LogLimit();
  private @Nullable LZ4SafeDecompressor lz4;
  private long failures;

  /** Whether the output still has the body of the version that its label names. */
  private boolean holdsBody;

  Unpacker(Dictionaries dictionaries) {
    this.dictionaries = dictionaries;
  }

  StoredRecord plain(StoredRecord stored) {
    Label label = stored.label();
    if (!label.has(Label.PACKED)) {
      return stored;
    }
    int plainBytes = packed.wrap(stored.body()).plainBytes();
    if (!holdsBodyOf(label)) {
      int headerBytes = StoredRecord.lengthOf(label.set().capacity(), 0);
      plain.wrap(output.withRoomFor(headerBytes + plainBytes), 0);
      holdsBody = decompress(headerBytes, plainBytes) == plainBytes;
    }
    if (holdsBody) {
      plain.startPlain(stored, plainBytes);
      return plain;
    }
    failures++;
    if (logLimit.admitsLine()) {
      LOG.error(
          "the record of key {} cannot be decompressed; reads of it fail until it is replaced or deleted",
          label.digest());
    }
    plain.startInPlaceOf(label, RecordKind.DAMAGED, 0);
    return plain;
  }

  /** All who waited for one read of a record use it in one turn, and may be thousands. */
  private boolean holdsBodyOf(Label label) {
    return holdsBody
        && plain.label().compareStamps(label) == 0
        && plain.label().digest().sameAs(label.digest());
  }

  /** Returns how many bytes that gave, or {@link #FAILED}. */
  private int decompress(int at, int room) {
    DirectBuffer data = packed.data();
    int length = data.capacity();
    input.withRoomFor(length).putBytes(0, data, 0, length);
    try {
      if (packed.method() == PackedBody.LZ4) {
        return lz4().decompress(input.view(), 0, length, output.view(), at, room);
      }
      ZstdDecompressCtx zstd = zstdFor(packed.dictionaryId());
      return zstd == null
          ? FAILED
          : zstd.decompressDirectByteBuffer(output.view(), at, room, input.view(), 0, length);
    } catch (LZ4Exception | ZstdException _) {
      return FAILED;
    }
  }

  /** A node that has never compressed loads neither library. */
  private LZ4SafeDecompressor lz4() {
    if (lz4 == null) {
      lz4 = LZ4Factory.fastestInstance().safeDecompressor();
    }
    return lz4;
  }

  private @Nullable ZstdDecompressCtx zstdFor(int dictionaryId) {
    ZstdDecompressCtx zstd = zstdByDictionary.get(dictionaryId);
    Dictionary dictionary = zstd == null ? dictionaries.withId(dictionaryId) : null;
    if (dictionary != null) {
      zstd = Zstandard.decompressor(dictionary);
      zstdByDictionary.put(dictionaryId, zstd);
    }
    return zstd;
  }

  long failures() {
    return failures;
  }

  void shrink() {
    holdsBody = false;
    input.shrink();
    output.shrink();
  }

  @Override
  public void close() {
    CloseHelper.closeAll(zstdByDictionary.values());
    CloseHelper.closeAll(input, output);
  }
}
