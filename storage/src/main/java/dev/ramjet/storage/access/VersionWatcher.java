package dev.ramjet.storage.access;

import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.StoredRecord;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** Keeps something in step with every version that a shard stores, as a primary or as a backup. */
public interface VersionWatcher {
  /**
   * A version has been appended, and is not yet flushed. The views last for the call.
   *
   * @param previous what it replaces, which may be a tombstone or have expired
   */
  void onVersion(@Nullable StoredRecord previous, Label label, DirectBuffer body);

  /** Whether writers should wait for it. It has the shard polled when they may go on. */
  boolean isBehind();
}
