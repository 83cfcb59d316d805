package dev.ramjet.server.transfer;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.cluster.stream.Version;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.server.record.BodyValidator;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Lookahead;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.schedule.Priority;
import io.netty.buffer.ByteBuf;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one import, on its lane's shard. Each version is an ordinary write under a new stamp,
 * so it is replicated and held to the limits like any other.
 */
public final class Importer {
  private static final int MOST_AT_ONCE = 4096;
  private static final long MOST_MILLIS = (1L << 48) - 1;

  private static final Refusal MALFORMED =
      Refusal.invalid("a record to restore is malformed, or is from a later release");

  private final Primacy primacy;
  private final Replicator replicator;
  private final ByteBuf versions;
  private final Consumer<Outcome> done;
  private final Version scratch = new Version();

  private final ArrayDeque<Runnable> ahead = new ArrayDeque<>();
  private final int end;
  private int next;
  private int running;
  private boolean ended;
  private Outcome outcome = Outcome.OK;

  /**
   * @param versions kept unchanged until it is done
   * @param done hears how the first that failed did. {@code STOPPED} stands for every detour.
   */
  public Importer(Primacy primacy, ByteBuf versions, Consumer<Outcome> done) {
    this.primacy = primacy;
    this.versions = versions;
    this.done = done;
    replicator = primacy.replicator();

    end = versions.writerIndex();
  }

  /** Returns why nothing may be written, or null. Storage trusts what it is given. */
  public @Nullable Refusal check() {
    BodyValidator bodies = new BodyValidator();
    try {
      for (versions.readerIndex(0); versions.isReadable(); ) {
        Version version = scratch.read(versions);
        int body = versions.readerIndex() - version.bodyBytes();
        boolean isValid =
            switch (version.kind()) {
              case VALUE ->
                  version.updatedAtMillis() >= 0
                      && version.updatedAtMillis() <= MOST_MILLIS
                      && bodies.isValid(versions, body, version.bodyBytes());
              case TOMBSTONE, TRUNCATION -> true;
              case DAMAGED -> false;
            };
        if (!isValid || !primacy.replicator().owns(version.key().partition(Partitions.COUNT))) {
          return MALFORMED;
        }
      }
      return null;
    } catch (IndexOutOfBoundsException _) {
      return MALFORMED;
    }
  }

  /**
   * Starts a few more of the versions, which must have passed the check. It starts none that would
   * have to wait for room in the log, as each such is looked up twice. Returns whether it started
   * any.
   */
  boolean poll() {
    if (ahead.isEmpty()) {
      lookAhead();
    }
    int before = ahead.size();
    while (!ahead.isEmpty() && running < MOST_AT_ONCE && mayStart()) {
      running++;
      ahead.remove().run();
    }
    return ahead.size() < before;
  }

  private boolean mayStart() {
    return replicator.store().takesWritesAtOnce() || !replicator.store().isServing();
  }

  private void lookAhead() {
    Lookahead lookahead = replicator.store().lookahead();
    while (ahead.size() < Lookahead.MOST_KEYS && next < end) {
      Version version = versionAt(next);
      ahead.add(
          version.kind() == RecordKind.TRUNCATION
              ? truncation(version.key().partition(Partitions.COUNT), version.truncatedSet())
              : new Write(next, new Digest().set(version.key())));
      lookahead.add(version.key(), true);
      next = versions.readerIndex();
    }
    lookahead.run();
  }

  private Runnable truncation(int partition, @Nullable DirectBuffer set) {
    return () ->
        replicator.truncate(
            partition,
            set,
            OptionalLong.empty(),
            committed -> onEnd(committed ? Outcome.OK : Outcome.STOPPED));
  }

  boolean hasStartedAll() {
    return ahead.isEmpty() && next == end;
  }

  /** Says so if it is done, which it can be without starting anything. */
  void endIfDone() {
    if (running == 0 && hasStartedAll() && !ended) {
      ended = true;
      done.accept(outcome);
    }
  }

  private Version versionAt(int offset) {
    return scratch.read(versions.readerIndex(offset));
  }

  private void onEnd(Outcome result) {
    outcome = outcome == Outcome.OK ? result : outcome;
    running--;
    endIfDone();
  }

  private final class Write implements KeyRequest, Runnable {
    private final int offset;
    private final Digest key;

    /** A record keeps its set, so one in another set is deleted first. */
    private boolean clearsTheWay;

    Write(int offset, Digest key) {
      this.offset = offset;
      this.key = key;
    }

    @Override
    public void run() {
      replicator.execute(this);
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public Level level() {
      return Level.WRITE;
    }

    @Override
    public Priority priority() {
      return Priority.BATCH;
    }

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      Version version = versionAt(offset);
      boolean deletes =
          version.kind() == RecordKind.TOMBSTONE
              || version.isExpiredAt(replicator.store().nowMillis() / 1000);
      clearsTheWay =
          !deletes && current != null && !current.label().set().equals(version.setName());
      if (deletes || clearsTheWay) {
        change.delete();
      } else {
        version.rewrite(change);
      }
    }

    @Override
    public void finish(Outcome result) {
      if (clearsTheWay && result == Outcome.OK) {
        replicator.execute(this);
      } else {
        onEnd(result);
      }
    }

    @Override
    public void turnAway(Detour detour) {
      onEnd(Outcome.STOPPED);
    }
  }
}
