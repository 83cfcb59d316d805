package dev.ramjet.server.command;

import dev.ramjet.protocol.Field;
import dev.ramjet.protocol.KeyRange;
import dev.ramjet.protocol.ReplyView;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** Merges windows whose records each ascend by key into one ascending stream. */
final class KeyMerge {
  /** A window, at its first record that has not been taken. */
  private static final class Source {
    final ByteBuf messages;
    final BooleanSupplier onDry;
    final ReplyView row = new ReplyView();
    byte[] key = {};

    Source(ByteBuf messages, BooleanSupplier onDry) {
      this.messages = messages;
      this.onDry = onDry;
    }
  }

  private final PriorityQueue<Source> sources =
      new PriorityQueue<>((one, other) -> Arrays.compareUnsigned(one.key, other.key));

  /**
   * @param onDry runs when it has no record left, and says whether another window follows it
   */
  void add(ByteBuf messages, BooleanSupplier onDry) {
    boolean _ = offer(new Source(messages, onDry));
  }

  /** Returns whether the merge has to wait for the source's next window. */
  private boolean offer(Source source) {
    ByteBuf messages = source.messages;
    if (!source.row.parse(messages, messages.readerIndex(), messages.writerIndex())) {
      return source.onDry.getAsBoolean();
    }
    source.key = KeyRange.sortable(source.row.copyField(Field.USER_KEY));
    sources.add(source);
    return false;
  }

  boolean isEmpty() {
    return sources.isEmpty();
  }

  /**
   * Moves the lowest records to a buffer, and returns how many. No window may be outstanding, since
   * it could hold a lower one.
   */
  int take(long most, ByteBuf out) {
    int taken = 0;
    for (boolean mustWait = false; !mustWait && taken < most && !sources.isEmpty(); taken++) {
      Source lowest = sources.remove();
      out.writeBytes(lowest.messages, lowest.row.end() - lowest.messages.readerIndex());
      mustWait = offer(lowest);
    }
    return taken;
  }

  void clear() {
    while (!sources.isEmpty()) {
      boolean _ = sources.remove().onDry.getAsBoolean();
    }
  }
}
