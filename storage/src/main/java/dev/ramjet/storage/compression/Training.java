package dev.ramjet.storage.compression;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.ramjet.storage.format.Dictionary;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the dictionary that suits a round's samples. It blocks, and one thread uses it at a time.
 *
 * <p>Samples compress better all together than one by one, and that <em>gap</em> is what a
 * dictionary can win. Measuring it takes milliseconds and training a tenth of a second, so a round
 * trains only if the gap has widened since the last one that did. Random bytes have none.
 *
 * <p>Slots are few and never freed. So a new dictionary must beat every stored one by a clear
 * margin, on samples that it has not seen.
 */
final class Training {
  private static final double MARGIN = 1.1;
  private static final int ONE_HELD_BACK_IN = 4;

  private double narrowestGap = 1;

  /** Returns the current dictionary, another stored one or, if it may, a new one. */
  Dictionary choose(
      List<byte[]> samples, Dictionary current, List<Dictionary> stored, boolean mayAdd) {
    double together = bytesOf(List.of(joined(samples)), Dictionary.NONE);
    double gap = bytesOf(samples, current) / together;
    if (gap < MARGIN * narrowestGap) {
      narrowestGap = Math.clamp(gap, 1, narrowestGap);
      return current;
    }
    List<byte[]> lessons = new ArrayList<>();
    List<byte[]> exam = new ArrayList<>();
    for (int i = 0; i < samples.size(); i++) {
      (i % ONE_HELD_BACK_IN == 0 ? exam : lessons).add(samples.get(i));
    }
    Dictionary best = current;
    long fewestBytes = bytesOf(exam, current);
    for (Dictionary other : stored) {
      long bytes = bytesOf(exam, other);
      if (bytes < fewestBytes) {
        best = other;
        fewestBytes = bytes;
      }
    }
    if (mayAdd) {
      Dictionary trained = train(lessons);
      best =
          trained != Dictionary.NONE && MARGIN * bytesOf(exam, trained) < fewestBytes
              ? trained
              : best;
    }
    narrowestGap = Math.max(1, bytesOf(samples, best) / together);
    return best;
  }

  /** Gives {@link Dictionary#NONE} for samples that nothing can be learnt from. */
  private static Dictionary train(List<byte[]> samples) {
    byte[] contents = new byte[Dictionary.MAX_BYTES];
    long length =
        Zstd.trainFromBuffer(
            samples.toArray(byte[][]::new),
            contents,
            /* legacy= */ false,
            Zstandard.LEVEL_WITH_DICTIONARY);
    return Zstd.isError(length)
        ? Dictionary.NONE
        : new Dictionary(Arrays.copyOf(contents, (int) length));
  }

  private static long bytesOf(List<byte[]> samples, Dictionary dictionary) {
    try (ZstdCompressCtx zstd = Zstandard.compressor(dictionary)) {
      return samples.stream()
          .mapToLong(sample -> Math.min(sample.length, zstd.compress(sample).length))
          .sum();
    }
  }

  private static byte[] joined(List<byte[]> samples) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    samples.forEach(all::writeBytes);
    return all.toByteArray();
  }
}
