package dev.ramjet.storage.access;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.StoredRecord;

/** Takes what a {@link LogExport} finds, in no order and perhaps twice. Views last for the call. */
public interface ExportSink {
  /** Whether a label between the two stamps is of interest. */
  boolean wants(Label label);

  void onRecord(StoredRecord current);

  /** The key was deleted or has expired. It may have been written again since. */
  void onDelete(Digest key);

  void onTruncation(Label label);

  /** Fetches a damaged record from another copy if it can, and then runs {@code then}. */
  void mend(Digest key, Runnable then);

  /** The key's current version is damaged or, if the outcome says so, cannot be read at all. */
  void onLost(Digest key, Outcome outcome);

  /** After {@code UNREADABLE} or {@code STOPPED} it cannot go on. */
  void onBatchEnd(Outcome outcome, boolean finished);
}
