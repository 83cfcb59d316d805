package dev.ramjet.storage.recovery;

import java.time.Duration;
import java.util.function.Consumer;
import org.agrona.concurrent.NanoClock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells whoever asks whether the node is ready how far a start has got; the log too, if it is slow.
 */
public final class Progress {
  private static final Logger LOG = LoggerFactory.getLogger(Progress.class);
  private static final long LOG_EVERY_NANOS = Duration.ofSeconds(5).toNanos();

  private final String namespace;
  private final Consumer<String> listener;
  private final NanoClock clock;
  private long loggedAtNanos;
  private String lastStep = "";
  private long lastPercent;

  public Progress(String namespace, Consumer<String> listener, NanoClock clock) {
    this.namespace = namespace;
    this.listener = listener;
    this.clock = clock;
    loggedAtNanos = clock.nanoTime();
  }

  /** Any thread may call it, so reports may come out of order. */
  synchronized void report(String step, long done, long total) {
    long percent = 100 * done / total;
    if (percent <= lastPercent && step.equals(lastStep)) {
      return;
    }
    lastStep = step;
    lastPercent = percent;
    String line = "namespace " + namespace + ": " + step + ", " + percent + "% done";
    listener.accept(line);
    if (clock.nanoTime() - loggedAtNanos >= LOG_EVERY_NANOS) {
      loggedAtNanos = clock.nanoTime();
      LOG.info(line);
    }
  }
}
