package dev.ramjet.storage.access;

import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.index.ShardIndex;
import dev.ramjet.storage.index.Slice;
import dev.ramjet.storage.log.ShardLog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries one shard's {@link Clearing}s out in turn. Each is one mark in the log. */
public final class Clearer {

  private final ShardLog log;
  private final VersionWriter versions;
  private final ArrayDeque<Clearing> orders = new ArrayDeque<>();
  private final List<Slice> slices = new ArrayList<>();

  public Clearer(ShardLog log, VersionWriter versions) {
    this.log = log;
    this.versions = versions;
  }

  public void add(Clearing order) {
    orders.add(order);
  }

  public boolean hasOrders() {
    return !orders.isEmpty();
  }

  /** Ends the next order, unless it must wait. Returns whether it did. */
  public boolean step(boolean stopping) {
    Clearing order = orders.peek();
    if (order == null) {
      return false;
    }
    boolean isWanted = !stopping && !log.fence().isRaised() && order.isWanted().getAsBoolean();
    if (isWanted && !carryOut(order)) {
      return false;
    }
    orders.removeFirst().done().accept(isWanted ? Outcome.OK : Outcome.STOPPED);
    return true;
  }

  /** Returns false if it waits, for a read or for room in the log. */
  private boolean carryOut(Clearing order) {
    ShardIndex index = log.index();
    boolean isWrittenAnyway =
        switch (order.kind()) {
          case TRUNCATE -> false;
          case RELEASE -> !log.marks().of(order.partition()).equals(Stamp.NONE);
          case INSTALL, DROP -> true;
        };
    if (!index.isSmall(order.partition())) {
      return carryOutOnCredit(order, isWrittenAnyway);
    }
    List<Slice> whole = index.holdsAny(order.set()) ? fetch(order.partition()) : List.of();
    if (whole == null) {
      return false;
    }
    boolean holds = index.holds(whole, order.set());
    if ((holds || isWrittenAnyway) && !versions.mark(order)) {
      return false;
    }
    if (holds) {
      index.truncate(whole, order.set());
    }
    return true;
  }

  /** Its index may be gigabytes, so the entries leave later, a range at a time. */
  private boolean carryOutOnCredit(Clearing order, boolean isWrittenAnyway) {
    ShardIndex index = log.index();
    boolean mayHold = index.holdsAny(order.set()) && index.recordsIn(order.partition()) > 0;
    if ((mayHold || isWrittenAnyway) && !versions.mark(order)) {
      return false;
    }
    if (mayHold) {
      index.oweTruncation(order.partition(), order.set());
    }
    return true;
  }

  /** A slice of each of the partition's stored ranges, or null if one is being read. */
  private @Nullable List<Slice> fetch(int partition) {
    int count = 0;
    for (long tag = 0; tag < ShardIndex.END_OF_TAGS; tag = slices.get(count++).endTag()) {
      if (count == slices.size()) {
        slices.add(new Slice());
      }
      if (!log.indexReader().fetchInOrder(partition, tag, slices.get(count))) {
        return null;
      }
    }
    return slices.subList(0, count);
  }
}
