package dev.ramjet.storage.simulation;

import static java.util.Comparator.comparingLong;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.access.ExportSink;
import dev.ramjet.storage.access.LogExport;
import dev.ramjet.storage.access.LogWalk;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.index.IndexMode;
import dev.ramjet.storage.index.IndexShape;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an export hands over of versions that have died. */
class ExportTest extends InEachIndexMode {
  private static final int SEGMENTS = 48;

  ExportTest(IndexMode mode) {
    super(mode);
  }

  @Test
  void aKeyThatHasExpiredIsDeletedThoughAnotherHasItsTag() throws IOException {
    machine.shape = new IndexShape(4, 64, 3);
    machine.addDevice(SEGMENTS);
    machine.start();
    client.putAll(range(0, 100), _ -> "lasting");
    Stamp mark = machine.call(0).stamps().now();
    client.complete(client.sendPut(7, "a", "brief", machine.nowSeconds() + 1));
    machine.pass(Duration.ofMinutes(1));
    machine.seal();

    Export export = new Export(mark);
    export.finish();

    assertThat(export.deleted).singleElement().matches(Client.digest(7)::sameAs);
  }

  @Test
  void aRecordThatHasGrownIsNotGivenForEachOfItsOldVersions() throws IOException {
    machine.addDevice(SEGMENTS);
    machine.start();
    String grown = "g".repeat(5000);
    client.put(1, "ends the first batch".repeat(2000));
    client.putAll(range(0, 100).map(_ -> 2), _ -> "small");
    range(0, 10).forEach(_ -> client.put(3, "f".repeat(5000)));
    client.put(2, grown);
    Export export = new Export(Stamp.NONE);
    export.takeBatch();

    churn(SEGMENTS);
    export.finish();

    // The cleaner may have copied it to a segment that was yet to be seen.
    assertThat(export.values.stream().filter(grown::equals).count()).isBetween(1L, 2L);
  }

  /** Entries leave in tag order, so nothing in its segment has died when the export gets there. */
  @Test
  void aTruncatedRecordIsNotGivenWhileItIsStillInTheIndex() throws IOException {
    machine.shape = new IndexShape(1, 4, 38);
    machine.addDevice(SEGMENTS);
    machine.start();
    client.completeAll(range(0, 2000), key -> client.sendPut(key, "b", "old", Label.NEVER_EXPIRES));
    Stamp mark = machine.call(0).stamps().now();
    int lastToLeave =
        range(2000, 4000)
            .boxed()
            .max(comparingLong(key -> machine.shape.tagOf(Client.digest(key))))
            .orElseThrow();
    client.put(lastToLeave, "truncated");
    machine.stop();
    machine.start();
    Export export = new Export(mark);

    client.truncate("a");
    export.finish();

    assertThat(export.values).isEmpty();
    assertThat(export.deleted).singleElement().matches(Client.digest(lastToLeave)::sameAs);
  }

  private final class Export implements ExportSink {
    final List<String> values = new ArrayList<>();
    final List<Digest> deleted = new ArrayList<>();
    private final LogExport export;
    private Outcome outcome;
    private boolean finished;

    Export(Stamp after) {
      Stamp now = machine.call(0).stamps().now();
      export = machine.call(0).export(after, now, false, LogWalk.Position.START, this);
    }

    void takeBatch() {
      outcome = null;
      machine.call(0);
      export.next();
      machine.await("a batch", () -> outcome != null);
      assertThat(outcome).isEqualTo(Outcome.OK);
    }

    void finish() {
      while (!finished) {
        takeBatch();
      }
    }

    @Override
    public boolean wants(Label label) {
      return true;
    }

    @Override
    public void onRecord(StoredRecord current) {
      values.add(Client.text(current.body()));
    }

    @Override
    public void onDelete(Digest key) {
      deleted.add(new Digest().set(key));
    }

    @Override
    public void onTruncation(Label label) {
      throw new AssertionError("nothing was truncated");
    }

    @Override
    public void mend(Digest key, Runnable then) {
      then.run();
    }

    @Override
    public void onLost(Digest key, Outcome outcome) {
      throw new AssertionError("nothing was damaged");
    }

    @Override
    public void onBatchEnd(Outcome result, boolean isLast) {
      outcome = result;
      finished = isLast;
    }
  }
}
