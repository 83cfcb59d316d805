package dev.ramjet.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.StoredRecord;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** Requests for one key that are sent without waiting for each other. */
class PipelineStoriesTest extends Story {
  private final List<Request> sent = new ArrayList<>();

  @Test
  void noneOvertakesAnotherWhileTheirRecordIsMended() {
    form(3, 2, true);
    long value = clients.readAll().getFirst();
    Host host = withoutCache(primary());
    placesOf(host, value).forEach(host.device::flipBit);
    for (int i = 0; i < 1000; i++) {
      send(KeyRequest.Level.WRITE);
      world.runFor(World.MILLI / 50);
    }
    awaitAnswers();
    assertThat(sent).allMatch(request -> request.saw == request.writesBefore);
  }

  @Test
  void aReadDoesNotOvertakeAWriteThatWasHeldWhileBothAwaitedTheDevice() {
    form(3, 2, true);
    Host host = withoutCache(primary());
    send(KeyRequest.Level.WRITE);
    Request read = send(KeyRequest.Level.READ);
    host.process.onShardOf(0, shard -> shard.pauseWrites(Duration.ofSeconds(1)));
    world.runFor(100 * World.MILLI);
    host.process.onShardOf(0, shard -> shard.resumeWrites());
    awaitAnswers();
    assertThat(read.saw).isEqualTo(1);
  }

  /** A turn polls the connections first, so an answer from a poll leaves a turn later. */
  @Test
  void aWriteIsAnsweredAsItsAcknowledgementArrives() {
    form(3, 2, true);
    backup().mostDiskNanos = 100 * World.MILLI;
    primary().mostDiskNanos = 100;
    Request write = send(KeyRequest.Level.WRITE);
    awaitAnswers();
    assertThat(write.endedInPoll).isFalse();
  }

  private Request send(KeyRequest.Level level) {
    Request request = new Request(level);
    sent.add(request);
    primary().process.onShardOf(0, shard -> shard.execute(request));
    return request;
  }

  private void awaitAnswers() {
    world.await(() ->
        Optional.of("requests have no answer")
            .filter(_ -> !sent.stream().allMatch(each -> each.ended)));
  }

  /** A write counts itself in the record. */
  private final class Request implements KeyRequest {
    final Level level;
    final long writesBefore = sent.stream().filter(each -> each.level == Level.WRITE).count();
    long saw;
    boolean ended;
    boolean endedInPoll;

    Request(Level level) {
      this.level = level;
    }

    @Override
    public Digest key() {
      return Clients.digest(0);
    }

    @Override
    public Level level() {
      return level;
    }

    @Override
    public void decide(StoredRecord current, Change change) {
      saw = current.body().capacity() == Long.BYTES ? current.body().getLong(0) : 0;
      if (level == Level.WRITE) {
        UnsafeBuffer count = new UnsafeBuffer(new byte[Long.BYTES]);
        count.putLong(0, saw + 1);
        change.store(current.label().set(), count, 1, Label.NEVER_EXPIRES);
      }
    }

    @Override
    public void finish(Outcome outcome) {
      assertThat(outcome).isEqualTo(Outcome.OK);
      ended = true;
      endedInPoll = primary().process.isPolling;
    }

    @Override
    public void turnAway(Detour detour) {
      throw new AssertionError(detour);
    }
  }
}
