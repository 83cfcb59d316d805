package dev.ramjet.benchmarks.wire;

/** What is asked about a key. Only {@link #GET} and {@link #REPLACE} exist in every dialect. */
public enum Call {
  GET,
  EXISTS,
  /** Fails if the record exists. */
  INSERT,
  /** Creates the record if need be. */
  REPLACE,
  /** Writes the record's small bin, and keeps its value. */
  UPDATE,
  DELETE,
  /** Puts an entry into a small map beside the value. */
  MAP_PUT,
  /** Gets 100 records, which the key chooses. */
  BATCH,
  /** Reads the 64th part of the partitions that the key chooses. */
  SCAN,
  /** Reads 100 records from the key on, through an index on {@link AerospikeDialect#NUMBER_BIN}. */
  QUERY
}
