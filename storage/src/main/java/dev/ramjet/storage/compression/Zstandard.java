package dev.ramjet.storage.compression;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import dev.ramjet.storage.format.Dictionary;

/** The settings of Zstandard. A frame leaves out what the record around it says already. */
final class Zstandard {
  /** Level 5 saves 4% more of a profile, and takes 60% longer. */
  static final int LEVEL_WITH_DICTIONARY = 3;

  /** These bodies may be megabytes, and the shard does nothing else meanwhile. */
  private static final int LEVEL_WITHOUT = 1;

  private Zstandard() {}

  static ZstdCompressCtx compressor(Dictionary dictionary) {
    ZstdCompressCtx context =
        new ZstdCompressCtx().setMagicless(true).setContentSize(false).setDictID(false);
    return dictionary == Dictionary.NONE
        ? context.setLevel(LEVEL_WITHOUT)
        : context.setLevel(LEVEL_WITH_DICTIONARY).loadDict(dictionary.contents());
  }

  static ZstdDecompressCtx decompressor(Dictionary dictionary) {
    ZstdDecompressCtx context = new ZstdDecompressCtx().setMagicless(true);
    return dictionary == Dictionary.NONE ? context : context.loadDict(dictionary.contents());
  }
}
