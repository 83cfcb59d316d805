package dev.ramjet.benchmarks.peers.report;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that one measurement of a cell found.
 *
 * @param takenAt in the form of ISO 8601
 * @param settings of each server, by its name
 * @param notes peers that were left out, turns that were disturbed, and a failure
 */
public record CellResult(
    String name,
    String title,
    String takenAt,
    Map<String, String> settings,
    List<Comparison> comparisons,
    List<String> notes) {
  private static final String FAILED = "its last run failed: ";

  public static CellResult empty(String name, String title) {
    return new CellResult(name, title, "", Map.of(), List.of(), List.of());
  }

  /** The figures stay, as those of an earlier run. */
  CellResult failed(String cause) {
    Stream<String> kept = notes.stream().filter(note -> !note.startsWith(FAILED));
    return new CellResult(
        name,
        title,
        takenAt,
        settings,
        comparisons,
        Stream.concat(kept, Stream.of(FAILED + cause)).toList());
  }

  /** For a terminal. */
  public List<String> lines() {
    return Stream.concat(comparisons.stream().map(this::lineOf), notes.stream())
        .map(line -> name + ": " + line)
        .toList();
  }

  private String lineOf(Comparison each) {
    return (each.target().measure().label()
            + " %s at %s µs of CPU; %s %s at %s µs; ratio %s %s %s"
                .formatted(each.columns().toArray()))
        .strip();
  }
}
