package dev.ramjet.server.command;

import dev.ramjet.server.shard.Shard;
import java.util.ArrayList;
import java.util.List;

/**
 * The calls that have reached the shard that owns their keys in this turn. They run in order, but a
 * group at a time: much of a lookup's time is misses in the CPU's cache, and a group's can overlap.
 */
final class Arrivals {
  private static final int GROUP = 32;

  private final Shard shard;
  private final List<RecordCall> calls = new ArrayList<>();

  Arrivals(Shard shard) {
    this.shard = shard;
  }

  void add(RecordCall call) {
    calls.add(call);
    shard.pollAgain();
  }

  boolean hasGroup() {
    return calls.size() >= GROUP;
  }

  void runAll() {
    for (int from = 0, to; from < calls.size(); from = to) {
      to = Math.min(calls.size(), from + GROUP);
      for (int i = from; i < to; i++) {
        calls.get(i).announce();
      }
      for (int i = from; i < to; i++) {
        calls.get(i).runInGroup();
      }
    }
    calls.clear();
  }
}
