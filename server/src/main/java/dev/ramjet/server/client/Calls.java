package dev.ramjet.server.client;

import static java.util.Objects.requireNonNull;

import dev.ramjet.server.command.Call;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A connection's calls in flight, oldest first, each with the id of its request. */
final class Calls {
  private static final int FIRST_CAPACITY = 4;

  private @Nullable Call[] calls = new Call[FIRST_CAPACITY];
  private long[] ids = new long[FIRST_CAPACITY];
  private boolean[] compressed = new boolean[FIRST_CAPACITY];
  private int size;

  void add(Call call, long id, boolean asksForCompression) {
    if (size == ids.length) {
      calls = Arrays.copyOf(calls, 2 * size);
      ids = Arrays.copyOf(ids, 2 * size);
      compressed = Arrays.copyOf(compressed, 2 * size);
    }
    calls[size] = call;
    compressed[size] = asksForCompression;
    ids[size++] = id;
  }

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  Call newest() {
    return requireNonNull(calls[size - 1]);
  }

  /** Lets each call whose turn it is write its reply, and drops those that are over. */
  void advance(Outbox out) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      Call call = requireNonNull(calls[i]);
      boolean hasTurn = kept == 0 || (out.usesEnvelopes() && call.mayOvertake());
      if (hasTurn && out.hasRoom() && call.advance(out.answering(ids[i], compressed[i]))) {
        continue;
      }
      if (kept < i) {
        calls[kept] = call;
        ids[kept] = ids[i];
        compressed[kept] = compressed[i];
      }
      kept++;
    }
    Arrays.fill(calls, kept, size, null);
    size = kept;
  }
}
