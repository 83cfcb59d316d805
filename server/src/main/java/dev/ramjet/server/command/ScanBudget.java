package dev.ramjet.server.command;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanRequest;
import java.util.concurrent.Semaphore;

/**
 * Bounds the heap that open scans take for their filters and lists of partitions and bins. Any
 * thread may use it.
 */
public final class ScanBudget {
  static final Refusal SPENT =
      new Refusal(
          ResultCode.SERVER_FULL,
          "too many scans are open; end some, or give the node more memory");

  private static final int SHARE_OF_HEAP = 4;
  private static final int ITEMS_A_KIB = 8;

  private final Semaphore kibibytes =
      new Semaphore(
          Math.clamp(
              Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP / 1024, 1, Integer.MAX_VALUE));

  boolean take(ScanRequest scan) {
    return kibibytes.tryAcquire(costOf(scan));
  }

  void giveBack(ScanRequest scan) {
    kibibytes.release(costOf(scan));
  }

  private static int costOf(ScanRequest scan) {
    return 1
        + scan.heldBytes() / 1024
        + (scan.partitionSet().cardinality() + scan.binCount()) / ITEMS_A_KIB;
  }
}
