package dev.ramjet.benchmarks.peers;

import java.io.IOException;
import java.util.List;

/** A {@link Setup} that is running. */
interface Rig extends AutoCloseable {
  /** For the page. */
  String settings();

  List<ProcessHandle> processes();

  /** Loads what the traffic needs, and connects. */
  Contender enter(Traffic traffic, Side.Route route, Meter meter)
      throws IOException, InterruptedException;

  @Override
  void close();
}
