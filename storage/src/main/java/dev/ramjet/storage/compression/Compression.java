package dev.ramjet.storage.compression;

/** How a store writes bodies from now on. It reads every form under every setting. */
public enum Compression {
  NONE,
  LZ4,
  ZSTD
}
