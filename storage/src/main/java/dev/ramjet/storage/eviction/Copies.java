package dev.ramjet.storage.eviction;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Stamp;

/** Says who may delete a partition's records, which in a cluster is only its primary. */
public interface Copies {
  /** For a store that has the only copy. */
  Copies ALONE =
      new Copies() {
        @Override
        public boolean mayEvictHere(int partition) {
          return true;
        }

        @Override
        public boolean mayAskPrimary(int partition) {
          return false;
        }

        @Override
        public void askPrimary(Digest key, Stamp version, boolean isAwaited, Verdict verdict) {
          verdict.onEnded(false);
        }
      };

  /** Hears how an eviction ended. */
  interface Verdict {
    void onEnded(boolean isGone);
  }

  boolean mayEvictHere(int partition);

  boolean mayAskPrimary(int partition);

  /**
   * Asks the key's primary to evict this version. The key is valid during the call.
   *
   * @param isAwaited whether a writer waits for the room
   */
  void askPrimary(Digest key, Stamp version, boolean isAwaited, Verdict verdict);
}
