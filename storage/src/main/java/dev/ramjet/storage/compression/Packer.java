package dev.ramjet.storage.compression;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.ZstdCompressCtx;
import dev.ramjet.storage.format.Dictionary;
import dev.ramjet.storage.format.PackedBody;
import dev.ramjet.storage.format.StoredRecord;
import java.util.SplittableRandom;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Compresses one shard's bodies, and gives some of them to training. */
final class Packer implements AutoCloseable {
  private static final int SMALLEST_BODY_BYTES = 32;

  /** A longer body gains little from a dictionary. None of this size spans segments. */
  private static final int LONGEST_WITH_DICTIONARY_BYTES = 8 << 10;

  /** A saving of less than this share is not worth the work of each read. */
  private static final int LEAST_SAVING_DIVISOR = 16;

  /** Neither method's output outgrows its input by more than this and a 128th. */
  private static final int SLACK_BYTES = 128;

  /** Leaves room for a header, which makes a record of the input. */
  private static final int INPUT_OFFSET = StoredRecord.MAX_HEADER_BYTES;

  private final Dictionaries dictionaries;
  private final @Nullable LZ4Compressor lz4;
  private final @Nullable ZstdCompressCtx zstd;
  private final Backoff backoff = new Backoff();
  private final Scratch input = new Scratch();
  private final Scratch output = new Scratch();
  private final UnsafeBuffer packed = new UnsafeBuffer();
  private final StoredRecord plainRecord = new StoredRecord();

  /** Uneven gaps, since an application's writes may come in a fixed order. */
  private final SplittableRandom gaps = new SplittableRandom(0);

  private Dictionary dictionary = Dictionary.NONE;
  private @Nullable ZstdCompressCtx zstdWithDictionary;
  private int untilSample;
  private int plainBytes;

  Packer(Compression method, Dictionaries dictionaries) {
    this.dictionaries = dictionaries;
    lz4 = method == Compression.LZ4 ? LZ4Factory.fastestInstance().fastCompressor() : null;
    zstd = method == Compression.ZSTD ? Zstandard.compressor(Dictionary.NONE) : null;
  }

  @Nullable DirectBuffer pack(DirectBuffer body) {
    plainBytes = body.capacity();
    if ((lz4 == null && zstd == null) || plainBytes < SMALLEST_BODY_BYTES) {
      return null;
    }
    boolean takesDictionary = zstd != null && plainBytes <= LONGEST_WITH_DICTIONARY_BYTES;
    if (takesDictionary) {
      sample(body);
      followTraining();
    }
    if (!backoff.admitsTry(plainBytes)) {
      return null;
    }
    input.withRoomFor(INPUT_OFFSET + plainBytes).putBytes(INPUT_OFFSET, body, 0, plainBytes);
    Dictionary used = takesDictionary ? dictionary : Dictionary.NONE;
    int at = plainBytes / PackedBody.MOST_RATIO + PackedBody.HEADER_BYTES;
    int dataBytes = compress(used, at);
    if (PackedBody.HEADER_BYTES + dataBytes >= plainBytes - plainBytes / LEAST_SAVING_DIVISOR) {
      return null;
    }
    backoff.onCompressed(plainBytes);
    int method = lz4 == null ? PackedBody.ZSTD : PackedBody.LZ4;
    int start =
        PackedBody.writeBefore(output.bytes(), at, dataBytes, method, plainBytes, used.id());
    packed.wrap(output.bytes().addressOffset() + start, at + dataBytes - start);
    return packed;
  }

  private int compress(Dictionary with, int at) {
    int room = plainBytes + plainBytes / 128 + SLACK_BYTES;
    output.withRoomFor(at + room);
    if (lz4 != null) {
      return lz4.compress(input.view(), INPUT_OFFSET, plainBytes, output.view(), at, room);
    }
    return requireNonNull(with == Dictionary.NONE ? zstd : zstdWithDictionary)
        .compressDirectByteBuffer(output.view(), at, room, input.view(), INPUT_OFFSET, plainBytes);
  }

  private void sample(DirectBuffer body) {
    if (--untilSample <= 0) {
      untilSample = gaps.nextInt(1, 2 * dictionaries.samples().meanGap());
      dictionaries.samples().offer(body);
    }
  }

  private void followTraining() {
    Dictionary current = dictionaries.current();
    if (current != dictionary) {
      CloseHelper.close(zstdWithDictionary);
      dictionary = current;
      zstdWithDictionary = Zstandard.compressor(current);
      backoff.reset();
    }
  }

  StoredRecord beforePacking(StoredRecord written) {
    int headerBytes = StoredRecord.lengthOf(written.label().set().capacity(), 0);
    plainRecord.wrap(input.bytes(), INPUT_OFFSET - headerBytes).startPlain(written, plainBytes);
    return plainRecord;
  }

  void shrink() {
    input.shrink();
    output.shrink();
  }

  @Override
  public void close() {
    CloseHelper.closeAll(zstd, zstdWithDictionary, input, output);
  }
}
