package dev.ramjet.benchmarks.peers;

import static dev.ramjet.benchmarks.peers.Setup.AEROSPIKE;
import static dev.ramjet.benchmarks.peers.Setup.FIO;
import static dev.ramjet.benchmarks.peers.Setup.RAMJET;

import dev.ramjet.benchmarks.peers.Side.Route;
import dev.ramjet.benchmarks.peers.report.Measure;
import dev.ramjet.benchmarks.peers.report.Target;
import dev.ramjet.benchmarks.wire.Call;
import dev.ramjet.benchmarks.wire.Dataset;
import java.util.List;
import java.util.stream.Stream;

/**
 * The cells and their targets. Each departs from the base in one way: records of 500 B, uniform
 * keys, 64 connections, no cache, the index in RAM, one shard and one node. Cells that need the
 * same servers and records are neighbours, so that those are set up once.
 */
final class Matrix {
  private static final int BASE_KEYS = 1_000_000;

  private static final int BASE_BYTES = 500;
  private static final int FEWER_KEYS = 200_000;
  private static final Target NOT_SLOWER = Target.rate(1);
  private static final Target TWICE = Target.rate(2);

  /** A server works on a scan with many reads or threads at once. */
  private static final int SCANS = 4;

  private final Scale scale;
  private final Traffic gets;
  private final Traffic replaces;
  private final Traffic updates;
  private final Traffic mix;

  Matrix(Scale scale) {
    this.scale = scale;
    Dataset base = records("base", BASE_KEYS, BASE_BYTES);
    gets = Traffic.of(base, Call.GET);
    replaces = Traffic.of(base, Call.REPLACE);
    updates = Traffic.of(base, Call.UPDATE);
    mix = Traffic.of(base, Call.GET, Call.UPDATE);
  }

  List<Cell> cells() {
    return Stream.of(
            reads(),
            writes(),
            shapesOfANode(),
            onRecordsOfTheirOwn(),
            ofSize("50b", "50 B", FEWER_KEYS, 50),
            ofSize("8kb", "8 KB", 50_000, 8_000),
            ofSize("1mb", "1 MB", 400, 1_000_000),
            clients(),
            withCaches(),
            onThreeNodes())
        .flatMap(List::stream)
        .toList();
  }

  private Dataset records(String name, int keys, int valueBytes) {
    return new Dataset("compare-peers-" + name, scale.of(keys), valueBytes);
  }

  private static Cell plain(String name, String title, Traffic traffic, Target target) {
    return Cell.of(name, title, traffic, RAMJET).beside(AEROSPIKE, target);
  }

  private List<Cell> reads() {
    Dataset base = gets.dataset();
    return List.of(
        plain("get", "the base", gets, TWICE).beside(FIO, Target.NONE),
        plain("get-pipelined", "32 deep on 16 connections", gets.pipelined(), TWICE),
        plain("get-2000", "2,000 connections", gets.over(2000), NOT_SLOWER),
        plain("get-1", "one at a time", gets.over(1), NOT_SLOWER)
            .beside(FIO, Target.time(Measure.P50, 1.25)),
        plain("get-half-rate", "at half of Aerospike's rate", gets, Target.time(Measure.P99, 0.5))
            .beside(AEROSPIKE, Target.time(Measure.P999, 0.5))
            .atHalfTheRateOf(AEROSPIKE),
        plain("get-zipfian", "Zipfian keys", gets.zipfian(), NOT_SLOWER),
        plain(
            "exists",
            "of present keys",
            Traffic.of(base, Call.EXISTS),
            Target.notSlowerBut("a confirming read")),
        plain("batch", "100 gets", Traffic.of(base, Call.BATCH), TWICE),
        plain("scan", "four at once", Traffic.of(base, Call.SCAN).over(SCANS), TWICE));
  }

  private List<Cell> writes() {
    return List.of(
        plain("replace", "whole records", replaces, NOT_SLOWER),
        plain("replace-pipelined", "32 deep on 16 connections", replaces.pipelined(), NOT_SLOWER)
            .beside(Setup.VALKEY_FLUSHED, TWICE),
        plain("replace-1", "one at a time", replaces.over(1), Target.notSlowerBut("a flush")),
        plain("update", "one small bin", updates, NOT_SLOWER),
        plain("mix", "half gets, half updates", mix, NOT_SLOWER));
  }

  private List<Cell> shapesOfANode() {
    Side crossing = new Side(Setup.RAMJET_TWO_SHARDS, Route.OTHER_SHARD);
    Side direct = new Side(Setup.RAMJET_TWO_SHARDS, Route.OWN_SHARD);
    return List.of(
        Cell.of("get-flash-index", "the index on SSD", gets, Setup.RAMJET_FLASH_INDEX)
            .beside(AEROSPIKE, NOT_SLOWER),
        Cell.of("mix-flash-index", "the index on SSD", mix, Setup.RAMJET_FLASH_INDEX)
            .beside(AEROSPIKE, NOT_SLOWER),
        Cell.of("get-two-shards", "half of them cross", gets, Setup.RAMJET_TWO_SHARDS)
            .beside(AEROSPIKE, NOT_SLOWER),
        Cell.of("get-crossing", "each sent to the other shard", gets, crossing)
            .beside(direct, Target.time(Measure.CPU, 1.3)));
  }

  private List<Cell> onRecordsOfTheirOwn() {
    return List.of(
        plain("insert", "new keys", on("inserts", 4 * BASE_KEYS, Call.INSERT), TWICE),
        plain(
            "delete",
            "of present keys",
            on("deletes", FEWER_KEYS / 2, Call.DELETE),
            Target.notSlowerBut("a confirming read and a flush")),
        plain("map-put", "into a small map", on("maps", FEWER_KEYS, Call.MAP_PUT), NOT_SLOWER),
        plain("query", "100 from an index", on("indexed", FEWER_KEYS, Call.QUERY), NOT_SLOWER));
  }

  private Traffic on(String name, int keys, Call call) {
    return Traffic.of(records(name, keys, BASE_BYTES), call);
  }

  private List<Cell> ofSize(String name, String title, int keys, int valueBytes) {
    Dataset dataset = records(name, keys, valueBytes);
    return List.of(
        plain("get-" + name, title, Traffic.of(dataset, Call.GET), NOT_SLOWER),
        plain("replace-" + name, title, Traffic.of(dataset, Call.REPLACE), NOT_SLOWER));
  }

  private List<Cell> clients() {
    Traffic traffic = on("clients", FEWER_KEYS, Call.GET);
    Side stock = new Side(AEROSPIKE, Route.STOCK_CLIENT);
    return List.of(
        Cell.of(
                "get-stock-client",
                "Aerospike's Java client",
                traffic,
                new Side(RAMJET, Route.STOCK_CLIENT))
            .beside(stock, NOT_SLOWER),
        Cell.of(
                "get-own-client",
                "each through its own Java client",
                traffic,
                new Side(RAMJET, Route.RAMJET_CLIENT))
            .beside(stock, NOT_SLOWER));
  }

  private List<Cell> withCaches() {
    return List.of(
        withSmallCaches("get", gets, NOT_SLOWER),
        withSmallCaches("replace", replaces, TWICE),
        withSmallCaches("update", updates, TWICE),
        withSmallCaches("mix", mix, TWICE),
        cached("get-cached", "all in RAM", gets),
        cached("get-cached-pipelined", "all in RAM, 32 deep on 16 connections", gets.pipelined()),
        Cell.of(
                "replace-cached-pipelined",
                "all in RAM, 32 deep on 16 connections",
                replaces.pipelined(),
                Setup.RAMJET_LARGE_CACHE)
            .beside(Setup.VALKEY_FLUSHED, TWICE));
  }

  private static Cell withSmallCaches(String name, Traffic traffic, Target target) {
    return Cell.of(
            name + "-zipfian-cache", "equal caches", traffic.zipfian(), Setup.RAMJET_SMALL_CACHE)
        .beside(Setup.AEROSPIKE_SMALL_CACHE, target);
  }

  private static Cell cached(String name, String title, Traffic traffic) {
    return Cell.of(name, title, traffic, Setup.RAMJET_LARGE_CACHE)
        .beside(Setup.VALKEY, NOT_SLOWER)
        .beside(Setup.MEMCACHED, Target.NONE)
        .beside(Setup.AEROSPIKE_LARGE_CACHE, NOT_SLOWER);
  }

  private List<Cell> onThreeNodes() {
    Dataset dataset = records("copied", FEWER_KEYS, BASE_BYTES);
    return List.of(
        threeNodes("get", Traffic.of(dataset, Call.GET)),
        threeNodes("replace", Traffic.of(dataset, Call.REPLACE)));
  }

  private static Cell threeNodes(String name, Traffic traffic) {
    return Cell.of(name + "-three-nodes", "two copies", traffic, Setup.RAMJET_THREE_NODES)
        .beside(Setup.AEROSPIKE_THREE_NODES, NOT_SLOWER)
        .beside(RAMJET, Target.NONE);
  }
}
