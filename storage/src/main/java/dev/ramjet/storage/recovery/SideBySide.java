package dev.ramjet.storage.recovery;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.agrona.LangUtil;

/** Runs the numbered parts of some blocking work at once. */
final class SideBySide {
  interface Work {
    void run(int part) throws IOException;
  }

  private SideBySide() {}

  /** It throws what a part threw, but only once all have ended, as they use the caller's memory. */
  static void run(int parts, Executor threads, Work work) throws IOException {
    CompletableFuture<?>[] running =
        IntStream.range(0, parts)
            .mapToObj(part -> CompletableFuture.runAsync(() -> runPart(work, part), threads))
            .toArray(CompletableFuture<?>[]::new);
    try {
      CompletableFuture.allOf(running).join();
    } catch (CompletionException e) {
      LangUtil.rethrowUnchecked(e.getCause());
    }
  }

  private static void runPart(Work work, int part) {
    try {
      work.run(part);
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }
}
