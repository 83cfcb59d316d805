package dev.ramjet.benchmarks.peers;

import static java.util.Objects.requireNonNull;

import dev.ramjet.bench.workload.Distribution;
import dev.ramjet.benchmarks.peers.report.CellResult;
import dev.ramjet.benchmarks.peers.report.Comparison;
import dev.ramjet.benchmarks.peers.report.Sample;
import dev.ramjet.benchmarks.peers.report.Spread;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import org.agrona.CloseHelper;

/** Measures one cell: each side is loaded and warmed up, and then they take turns. */
final class Contest implements AutoCloseable {
  private static final Duration TURN = Duration.ofMillis(1200);

  /** The last thousandth of a shorter turn would be a handful of calls. */
  private static final Duration PACED_TURN = Duration.ofSeconds(4);

  /** Enough for the launcher's thresholds of compilation, and to fill the small cache. */
  private static final int WARM_UP_RECORDS = 250_000;

  private static final Duration LONGEST_WARM_UP_A_PROCESS = Duration.ofSeconds(12);
  private static final Duration COMPILING_IN_A_WARM_TURN = Duration.ofMillis(30);
  private static final double DISTURBING_CORES = 0.05;

  private final Cell cell;
  private final Stage stage;
  private final Scale scale;
  private final Map<Side, Contender> contenders = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();

  Contest(Cell cell, Stage stage, Scale scale) {
    this.cell = cell;
    this.stage = stage;
    this.scale = scale;
  }

  /** Nothing is measured if there is no peer to compare with. */
  CellResult run(int turns) throws IOException, InterruptedException {
    List<Side> sides = cell.sides().stream().filter(this::isThere).toList();
    Map<String, String> settings = new TreeMap<>();
    List<Comparison> comparisons = new ArrayList<>();
    if (sides.size() > 1) {
      stage.setFor(sides.stream().map(Side::setup).toList());
      for (Side side : sides) {
        settings.put(side.setup().label, stage.rig(side.setup()).settings());
        stage.meter(side.setup()).awaitIdle();
        enter(side);
      }
      Map<Side, List<Sample>> samples = takeTurns(sides, turns);
      for (Cell.Rival rival : cell.rivals()) {
        List<Sample> theirs = samples.get(rival.side());
        if (theirs != null) {
          List<Sample> ours = requireNonNull(samples.get(cell.ours()));
          comparisons.add(new Comparison(rival.side().label(), rival.target(), ours, theirs));
        }
      }
    }
    String now = Instant.now().toString();
    return new CellResult(
        cell.name(), cell.title(), now, settings, comparisons, List.copyOf(notes));
  }

  private boolean isThere(Side side) {
    Optional<String> absence = stage.absenceOf(side.setup());
    absence.ifPresent(notes::add);
    return absence.isEmpty();
  }

  private void enter(Side side) throws IOException, InterruptedException {
    Rig rig = stage.rig(side.setup());
    Meter meter = stage.meter(side.setup());
    boolean isJvm = compilingTime(rig.processes()).isPresent();
    if (isJvm && cell.traffic().connections() == 1) {
      // One call at a time would take minutes to make the request path hot.
      Traffic busier = cell.traffic().over(Traffic.BASE_CONNECTIONS);
      try (Contender contender = rig.enter(busier, side.route(), meter)) {
        warmUp(contender, rig, scale.of(WARM_UP_RECORDS));
      }
    }
    Contender contender = rig.enter(cell.traffic(), side.route(), meter);
    contenders.put(side, contender);
    boolean needsRecords =
        (isJvm && cell.traffic().connections() > 1)
            || cell.traffic().distribution() == Distribution.ZIPFIAN;
    warmUp(contender, rig, needsRecords ? scale.of(WARM_UP_RECORDS) : 0);
  }

  /** Goes on until neither the server nor the load is still being compiled. */
  private void warmUp(Contender contender, Rig rig, int leastRecords)
      throws IOException, InterruptedException {
    List<ProcessHandle> compiled = new ArrayList<>(rig.processes());
    compiled.add(ProcessHandle.current());
    Duration turn = scale.of(TURN);
    Duration longest = LONGEST_WARM_UP_A_PROCESS.multipliedBy(rig.processes().size());
    Instant end = Instant.now().plus(scale.of(longest));
    double records = 0;
    Duration compiling;
    do {
      Duration before = compilingTime(compiled).orElseThrow();
      records += contender.turn(turn, OptionalDouble.empty()).perSecond() * turn.toNanos() / 1e9;
      compiling = compilingTime(compiled).orElseThrow().minus(before);
    } while ((records < leastRecords || compiling.compareTo(COMPILING_IN_A_WARM_TURN) > 0)
        && Instant.now().isBefore(end));
  }

  private static Optional<Duration> compilingTime(List<ProcessHandle> processes) {
    return processes.stream()
        .flatMap(process -> Processes.compilingTime(process).stream())
        .reduce(Duration::plus);
  }

  private Map<Side, List<Sample>> takeTurns(List<Side> sides, int turns)
      throws IOException, InterruptedException {
    OptionalDouble rate = OptionalDouble.empty();
    if (cell.pacer().isPresent()) {
      Side pacer = cell.pacer().get();
      List<Sample> flatOut = alternate(List.of(pacer), 3, rate).get(pacer);
      rate = OptionalDouble.of(Spread.of(requireNonNull(flatOut), Sample::perSecond).median() / 2);
      notes.add("the rate is %.0f calls a second".formatted(rate.getAsDouble()));
      alternate(sides, 1, rate); // A fixed rate takes paths of its own, which must be warm too.
    }
    Map<Side, List<Sample>> samples = alternate(sides, turns, rate);
    samples.forEach(this::noteFlaws);
    return samples;
  }

  /** Every other round is in reverse, so that no side always follows the same one. */
  private Map<Side, List<Sample>> alternate(List<Side> sides, int turns, OptionalDouble rate)
      throws IOException, InterruptedException {
    Duration time = scale.of(rate.isPresent() ? PACED_TURN : TURN);
    Map<Side, List<Sample>> samples = new LinkedHashMap<>();
    for (int turn = 0; turn < turns; turn++) {
      for (Side side : turn % 2 == 0 ? sides : sides.reversed()) {
        try (var _ = new Parking(stage.othersThan(side.setup()))) {
          Sample sample = requireNonNull(contenders.get(side)).turn(time, rate);
          samples.computeIfAbsent(side, _ -> new ArrayList<>()).add(sample);
        }
      }
    }
    return samples;
  }

  private void noteFlaws(Side side, List<Sample> samples) {
    double otherCores = Spread.of(samples, Sample::otherCores).median();
    if (otherCores > DISTURBING_CORES) {
      notes.add(
          "idle servers took %.0f%% of the load's core in the turns of %s"
              .formatted(100 * otherCores, side.label()));
    }
    if (samples.stream().anyMatch(sample -> sample.overloads() > 0)) {
      notes.add(side.label() + " turned calls away as too many, and those are not counted");
    }
  }

  @Override
  public void close() {
    CloseHelper.closeAll(contenders.values());
  }
}
