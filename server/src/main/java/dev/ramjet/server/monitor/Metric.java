package dev.ramjet.server.monitor;

import dev.ramjet.server.metrics.Labelled;
import java.util.List;

/**
 * What a node measures, beside its latencies and its JVM. A name that ends in "total" only rises.
 */
enum Metric implements Labelled {
  READY("", "1 if /ready answers 200."),
  PROBLEMS("", "How many problems the node reports to ramjet status."),
  CLUSTER_NODES("state", "Members that are up or down, by this node's map."),
  CLUSTER_MAP_VERSION("", "The version of this node's map."),
  PARTITIONS("namespace state", "Partitions of the whole cluster that are not as they should be."),

  REQUESTS_TOTAL("namespace op result", "Answered requests. Each row of a batch is one."),
  REQUESTS_REJECTED_TOTAL("result", "Requests that were refused before they reached a namespace."),
  REQUEST_STAGE_SECONDS_TOTAL("namespace op stage", "Where answered requests spent their time."),
  SCANNED_RECORDS_TOTAL("namespace", "Records that scans sent to clients."),
  PACED_SECONDS_TOTAL("namespace cause", "For how long some client was made to wait, and why."),

  CONNECTIONS("", "Open client connections."),
  CONNECTIONS_LIMIT("", "How many client connections may be open."),
  CONNECTIONS_REFUSED_TOTAL("", "Connections that were turned away at the limit."),
  USERS("", "Users that may sign in."),
  PASSWORD_CHECKS_TOTAL("result", "Passwords that were right, wrong, or slowed after wrong ones."),
  TLS_HANDSHAKES_TOTAL("result", "Handshakes with clients and nodes that were ok or failed."),
  TLS_CERTIFICATE_SECONDS("", "Until the node's certificate expires; infinite without TLS."),
  BUFFER_BYTES("", "Memory held by large requests and replies."),
  SHARD_CPU_SECONDS_TOTAL("shard", "CPU time of a shard's thread."),
  BACKGROUND_SECONDS_TOTAL(
      "priority", "Time that the shards gave to batch work and to housekeeping."),
  BACKGROUND_DEVICE_OPERATIONS_TOTAL(
      "priority", "Reads and writes that those put in the device's queue."),
  RESIDENT_BYTES("", "The process's resident memory, on Linux."),

  NAMESPACE_STOPPED("namespace", "1 if a failed write has stopped the namespace on this node."),
  RECORDS("namespace", "Records on this node, copies included."),
  PRIMARY_RECORDS("namespace", "Records of the partitions that this node is primary of."),
  FULLNESS_RATIO("namespace", "The fuller of the devices and the index. At 1 writes are refused."),
  UNTIL_FULL_SECONDS("namespace", "When that reaches 1, at the pace of the last ten minutes."),

  EVICTS("namespace", "1 if the namespace makes room when it is full, rather than refuse writes."),
  EVICTED_RECORDS_TOTAL(
      "namespace", "Records that this node, as their primary, deleted to make room."),
  DEVICE_USED_BYTES("namespace", "Device space that current records take."),
  DEVICE_CAPACITY_BYTES("namespace", "How much they may take, with what a file can still grow by."),
  DEVICE_FREE_BYTES("namespace", "Device space that can be written without cleaning."),
  DEVICE_READS_TOTAL("namespace", "Records read from the devices."),
  DEVICE_WRITTEN_BYTES_TOTAL("namespace", "All that was written to the log."),
  STORED_BYTES_TOTAL("namespace", "Record bodies that were stored, copies included."),
  COMPRESSION_SAVED_BYTES_TOTAL("namespace", "What compression took off those bodies."),
  COMPRESSION_DICTIONARIES(
      "namespace", "Dictionaries that zstd has trained on this node's devices."),
  WRITE_AMPLIFICATION_RATIO(
      "namespace", "Bytes written to log and index for each byte stored, since the start."),
  CLEANER_DEBT_BYTES("namespace", "What the cleaner must free to be ahead of the writers."),
  CLEANER_COPIED_BYTES_TOTAL("namespace", "Records that the cleaner moved."),
  WAITING_WRITES("namespace", "Writes that wait for room in the log or the index."),
  CACHE_HITS_TOTAL("namespace", "Records found in the cache."),
  DAMAGED_READS_TOTAL("namespace", "Reads that failed or found damage."),
  MENDED_RECORDS_TOTAL("namespace", "Damaged records that were restored from another copy."),
  CATCH_UP_BYTES_TOTAL("namespace", "Bytes sent to copies that were new or had been away."),

  INDEX_MEMORY_BYTES("namespace", "RAM that the primary index takes."),
  INDEX_MEMORY_PER_KEY_BYTES("namespace", "The same for each record, its fixed part included."),
  INDEX_CAPACITY_KEYS("namespace", "How many keys the index's memory and disk have room for."),
  INDEX_READS_TOTAL("namespace", "Reads of the index files."),
  INDEX_READ_BYTES_TOTAL("namespace", "Bytes read from the index files."),
  INDEX_WRITTEN_BYTES_TOTAL("namespace", "Bytes written to the index files.");

  private final String spaceSeparatedLabels;
  private final String help;

  Metric(String spaceSeparatedLabels, String help) {
    this.spaceSeparatedLabels = spaceSeparatedLabels;
    this.help = help;
  }

  List<String> labelNames() {
    return spaceSeparatedLabels.isEmpty() ? List.of() : List.of(spaceSeparatedLabels.split(" "));
  }

  String help() {
    return help;
  }

  boolean isCounter() {
    return name().endsWith("_TOTAL");
  }
}
