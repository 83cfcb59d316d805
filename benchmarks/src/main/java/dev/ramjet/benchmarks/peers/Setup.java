package dev.ramjet.benchmarks.peers;

/** A server with its settings. {@link Stage} has the details. */
enum Setup {
  RAMJET("Ramjet"),
  RAMJET_SMALL_CACHE("Ramjet, small cache"),
  RAMJET_LARGE_CACHE("Ramjet, all cached"),
  RAMJET_FLASH_INDEX("Ramjet, flash index"),
  RAMJET_TWO_SHARDS("Ramjet, two shards"),
  RAMJET_THREE_NODES("Ramjet, three nodes"),
  AEROSPIKE("Aerospike"),
  AEROSPIKE_SMALL_CACHE("Aerospike, small cache"),
  AEROSPIKE_LARGE_CACHE("Aerospike, all cached"),
  AEROSPIKE_THREE_NODES("Aerospike, three nodes"),
  VALKEY("Valkey"),
  VALKEY_FLUSHED("Valkey, flushing"),
  MEMCACHED("Memcached"),
  FIO("fio");

  final String label;

  Setup(String label) {
    this.label = label;
  }
}
