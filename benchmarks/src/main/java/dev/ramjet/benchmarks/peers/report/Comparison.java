package dev.ramjet.benchmarks.peers.report;

import java.util.List;
import java.util.stream.IntStream;

/** Ramjet's turns in a cell beside one peer's, where turns of one number were taken together. */
public record Comparison(String peer, Target target, List<Sample> ours, List<Sample> theirs) {
  /** Above this the load's core may have been the limit, and not the server's. */
  private static final double BUSY_LOAD_CORES = 0.9;

  /** Turn by turn, since the machine's speed drifts. */
  Spread ratio() {
    Measure measure = target.measure();
    return Spread.of(
        IntStream.range(0, ours.size()).boxed().toList(),
        turn -> measure.of(ours.get(turn)) / measure.of(theirs.get(turn)));
  }

  Verdict verdict() {
    return target.judge(ratio().median());
  }

  String verdictLabel() {
    return switch (verdict()) {
      case MET -> "met";
      case MISSED -> "**missed**";
      case NO_TARGET -> "";
      case BY_DESIGN ->
          "pays for %s: %s B of device I/O each, against %s"
              .formatted(target.paysFor(), deviceBytes(ours), deviceBytes(theirs));
    };
  }

  /** Our figure and CPU time, the peer with its two, the ratio, the target and the verdict. */
  List<String> columns() {
    return List.of(
        figureOf(ours),
        cpuOf(ours),
        peer,
        figureOf(theirs),
        cpuOf(theirs),
        ratio().label(),
        target.label(),
        verdictLabel());
  }

  private static String deviceBytes(List<Sample> turns) {
    Spread bytes =
        Spread.of(turns, turn -> turn.cost().deviceReadBytes() + turn.cost().deviceWrittenBytes());
    return Spread.figure(Math.rint(bytes.median()));
  }

  /** One side's figure, with a dagger if it is a rate that the load may have held back. */
  private String figureOf(List<Sample> side) {
    boolean isLoadBound =
        target.measure() == Measure.RATE
            && Spread.of(side, Sample::loadCores).median() > BUSY_LOAD_CORES;
    return Spread.of(side, target.measure()::of).label() + (isLoadBound ? "†" : "");
  }

  private static String cpuOf(List<Sample> side) {
    return Spread.figure(Spread.of(side, Measure.CPU::of).median());
  }
}
