package dev.ramjet.cli.support;

import java.io.PrintWriter;
import java.text.DecimalFormat;
import java.time.Duration;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;
import org.agrona.concurrent.NanoClock;

/**
 * Shows how far long work has got, with its rate and the time left. A terminal gets a bar that is
 * wiped at the end; a log gets a line every ten seconds. Work that ends sooner shows nothing. Any
 * thread may advance it.
 */
public final class Progress implements AutoCloseable {
  /** The total of work whose size nobody knows. */
  public static final long UNKNOWN = -1;

  /** The launcher sets it if standard error is a terminal, which the JDK cannot tell. */
  private static final String COLUMNS_PROPERTY = "ramjet.columns";

  private static final int REDRAW_MILLIS = 250;
  private static final int MIB = 1 << 20;

  private final ProgressBar bar;
  private final Display display;

  Progress(String task, long total, String unit, int unitSize, Display display) {
    this.display = display;
    bar =
        ProgressBar.builder()
            .setTaskName(task)
            .setInitialMax(total)
            .setUnit(unit, unitSize)
            .showSpeed(new DecimalFormat("0"))
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(REDRAW_MILLIS)
            .continuousUpdate()
            .setConsumer(display)
            .build();
  }

  /** Counts records. The total may be an estimate, or {@link #UNKNOWN}. */
  public static Progress ofRecords(PrintWriter err, String task, long total) {
    return new Progress(task, total, "", 1, displayOn(err));
  }

  /** Counts bytes. The total may be an estimate, or {@link #UNKNOWN}. */
  public static Progress ofBytes(PrintWriter err, String task, long totalBytes) {
    return new Progress(task, totalBytes, " MiB", MIB, displayOn(err));
  }

  /** Counts to a hundred. */
  public static Progress ofPercent(PrintWriter err, String task) {
    return new Progress(task, 100, "%", 1, displayOn(err));
  }

  private static Display displayOn(PrintWriter err) {
    return new Display(err, Integer.getInteger(COLUMNS_PROPERTY, 0), System::nanoTime);
  }

  /** It takes a lock, so a hot loop on many threads should add a batch at a time. */
  public void advance(long amount) {
    bar.stepBy(amount);
  }

  @Override
  public void close() {
    bar.close();
    display.close(); // The library does not if its first drawing is also its last.
  }

  /** Called on the library's one thread. */
  static final class Display implements ProgressBarConsumer {
    private static final int USUAL_COLUMNS = 80;
    private static final int MOST_COLUMNS = 120;
    private static final long FIRST_DRAW_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long LINE_EVERY_NANOS = Duration.ofSeconds(10).toNanos();

    private final PrintWriter err;
    private final boolean isTerminal;
    private final int width;
    private final NanoClock clock;
    private long dueNanos;
    private boolean needsWiping;

    /**
     * @param columns of the terminal; 0 if there is none
     */
    Display(PrintWriter err, int columns, NanoClock clock) {
      this.err = err;
      this.clock = clock;
      isTerminal = columns > 0;
      width = (isTerminal ? Math.min(columns, MOST_COLUMNS) : USUAL_COLUMNS) - 1;
      dueNanos = clock.nanoTime() + (isTerminal ? FIRST_DRAW_NANOS : LINE_EVERY_NANOS);
    }

    @Override
    public int getMaxRenderedLength() {
      return width;
    }

    @Override
    public void accept(String line) {
      if (clock.nanoTime() - dueNanos < 0) {
        return;
      }
      if (isTerminal) {
        err.print("\r" + line);
        needsWiping = true;
      } else {
        err.println(line);
        dueNanos = clock.nanoTime() + LINE_EVERY_NANOS;
      }
      err.flush();
    }

    @Override
    public void close() {
      if (needsWiping) {
        needsWiping = false;
        err.print("\r" + " ".repeat(width) + "\r");
        err.flush();
      }
    }
  }
}
