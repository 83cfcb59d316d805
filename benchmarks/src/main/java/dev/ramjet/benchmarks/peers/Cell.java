package dev.ramjet.benchmarks.peers;

import dev.ramjet.benchmarks.peers.report.Target;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One point of the matrix.
 *
 * @param pacer if present, calls come at half of the rate that this side reaches
 */
record Cell(
    String name,
    String title,
    Traffic traffic,
    Side ours,
    List<Rival> rivals,
    Optional<Side> pacer) {
  record Rival(Side side, Target target) {}

  static Cell of(String name, String title, Traffic traffic, Side ours) {
    return new Cell(name, title, traffic, ours, List.of(), Optional.empty());
  }

  static Cell of(String name, String title, Traffic traffic, Setup ours) {
    return of(name, title, traffic, Side.of(ours));
  }

  Cell beside(Side side, Target target) {
    List<Rival> more = Stream.concat(rivals.stream(), Stream.of(new Rival(side, target))).toList();
    return new Cell(name, title, traffic, ours, more, pacer);
  }

  Cell beside(Setup setup, Target target) {
    return beside(Side.of(setup), target);
  }

  Cell atHalfTheRateOf(Setup setup) {
    return new Cell(name, title, traffic, ours, rivals, Optional.of(Side.of(setup)));
  }

  List<Side> sides() {
    return Stream.concat(Stream.of(ours), rivals.stream().map(Rival::side)).distinct().toList();
  }
}
