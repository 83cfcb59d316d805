package dev.ramjet.server.command;

import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.Privilege;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.transfer.Exporter;
import dev.ramjet.server.transfer.Importer;
import dev.ramjet.server.transfer.Lane;
import dev.ramjet.server.transfer.Layout;
import dev.ramjet.server.transfer.Primacy;
import dev.ramjet.server.transfer.TransferCodec;
import dev.ramjet.server.transfer.TransferRequest;
import dev.ramjet.server.users.Permit;
import dev.ramjet.server.users.Rights;
import dev.ramjet.server.users.Session;
import dev.ramjet.storage.access.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request of the backup or restore tool, on its way to the shard that it names and back. An
 * export's next reply is asked for only when the last has been written, so a tool that stops
 * reading stops its export.
 */
final class TransferCall implements Call {
  /** What an export holds in buffers, unless it meets a large record. */
  private static final int EXPORT_BYTES = 5 << 20;

  private static final Refusal NOT_JOINED =
      new Refusal(ResultCode.PARTITION_UNAVAILABLE, "it has yet to join its cluster");
  private static final Refusal RESTARTED =
      new Refusal(ResultCode.PARTITION_UNAVAILABLE, "it has restarted, or is another node");

  private final Caller caller;
  private final Workbench home;
  private final ByteBuf frame;
  private Workbench owner;
  private int chargedBytes;
  private @Nullable Permit permit;

  /** What to run on the owner for the next reply; null while it runs. */
  private @Nullable Runnable step;

  private @Nullable ByteBuf reply;
  private boolean isLast;
  private boolean exports;

  /** The owner's. */
  private @Nullable Exporter exporter;

  TransferCall(Caller caller, ByteBuf body) {
    this.caller = caller;
    owner = home = caller.home();
    frame = ByteBufAllocator.DEFAULT.directBuffer(body.readableBytes()).writeBytes(body);
    charge(frame.capacity());
    if (!caller.session().isAdmitted()) {
      refuse(Session.NOT_SIGNED_IN);
      return;
    }
    TransferRequest request;
    try {
      request = TransferCodec.readRequest(frame);
    } catch (IllegalArgumentException e) {
      refuse(Refusal.invalid("a request is not understood: " + e.getMessage()));
      return;
    } catch (IndexOutOfBoundsException _) {
      refuse(Refusal.invalid("a request is malformed"));
      return;
    }
    switch (request) {
      case TransferRequest.Describe _ -> describe();
      case TransferRequest.OfLane ofLane -> route(ofLane);
    }
  }

  private void describe() {
    Layout.of(home.services().namespaces().all().getFirst().on(home.shard()))
        .ifPresentOrElse(
            layout -> answer(out -> TransferCodec.write(out, layout)), () -> refuse(NOT_JOINED));
  }

  private void route(TransferRequest.OfLane request) {
    Lane lane = request.lane();
    Namespace namespace = home.services().namespaces().named(lane.namespace()).orElse(null);
    permit = caller.session().permit(rights -> isAllowed(request, rights));
    Refusal denial = permit.check();
    if (denial != null) {
      home.reject(denial);
      refuse(denial);
    } else if (namespace == null) {
      refuse(Outcomes.NO_SUCH_NAMESPACE);
    } else if (lane.shard() >= home.services().shards().count()) {
      refuse(RESTARTED);
    } else {
      owner = home.ofShard(lane.shard());
      Runnable start = () -> start(request, new Primacy(lane, namespace.on(owner.shard())));
      exports = request instanceof TransferRequest.Export;
      if (exports) {
        step = start;
      } else {
        home.runOn(owner, start);
      }
    }
  }

  private static boolean isAllowed(TransferRequest.OfLane request, Rights rights) {
    String namespace = request.lane().namespace();
    boolean backsUp = rights.has(Privilege.Kind.READ, namespace, "");
    boolean restores =
        rights.has(Privilege.Kind.WRITE, namespace, "")
            && rights.has(Privilege.Kind.TRUNCATE, namespace, "");
    return switch (request) {
      case TransferRequest.Survey _ -> backsUp || restores;
      case TransferRequest.Export _ -> backsUp;
      case TransferRequest.Import _ -> restores;
    };
  }

  private void charge(int bytes) {
    caller.account().charge(-chargedBytes);
    chargedBytes += bytes;
    caller.account().charge(chargedBytes);
  }

  @Override
  public boolean runsAlone() {
    return exports;
  }

  @Override
  public boolean advance(Replies out) {
    if (reply != null) {
      out.writeFrame(TransferCodec.FRAME_TYPE, reply, null);
      reply.release();
      reply = null;
      step = isLast ? null : this::goOn;
    }
    Refusal denial = step == null ? null : requireNonNull(permit).check();
    if (step != null && caller.isClosed()) {
      home.runOn(owner, this::abandon);
      isLast = true;
    } else if (denial != null) {
      step = null;
      home.runOn(
          owner,
          () -> {
            abandon();
            refuse(denial);
          });
    } else if (step != null && (chargedBytes >= EXPORT_BYTES || caller.account().mayGrow())) {
      charge(Math.max(0, EXPORT_BYTES - chargedBytes));
      Runnable next = step;
      step = null;
      home.runOn(owner, next);
    }
    boolean isOver = isLast && reply == null;
    if (isOver) {
      charge(-chargedBytes);
      frame.release();
    }
    return isOver;
  }

  // On the owner

  private void start(TransferRequest.OfLane request, Primacy primacy) {
    if (!Layout.runOf(primacy.replicator()).equals(Optional.of(request.lane().run()))) {
      refuse(RESTARTED);
      return;
    }
    switch (request) {
      case TransferRequest.Survey survey ->
          primacy.survey(survey, standing -> answer(out -> TransferCodec.write(out, standing)));
      case TransferRequest.Export export -> {
        exporter = new Exporter(primacy, export, this::send, this::end);
        exporter.next();
      }
      case TransferRequest.Import(Lane _, ByteBuf versions) -> {
        Importer importer = new Importer(primacy, versions, this::end);
        Optional.ofNullable(importer.check())
            .ifPresentOrElse(this::refuse, () -> owner.imports().add(importer));
      }
    }
    owner.shard().pollAgain();
  }

  private void goOn() {
    requireNonNull(exporter).next();
    owner.shard().pollAgain();
  }

  private void abandon() {
    if (exporter != null) {
      exporter.close();
    }
  }

  private void end(Outcome outcome) {
    Optional.ofNullable(Outcomes.refusalOf(outcome))
        .ifPresentOrElse(this::refuse, () -> answer(_ -> {}));
  }

  private void refuse(Refusal refusal) {
    ByteBuf out = Unpooled.buffer();
    TransferCodec.write(out, refusal);
    send(out, true);
  }

  private void answer(Consumer<ByteBuf> answer) {
    ByteBuf out = TransferCodec.writeSuccess(Unpooled.buffer());
    answer.accept(out);
    send(out, true);
  }

  private void send(ByteBuf body, boolean last) {
    owner.runOn(
        home,
        () -> {
          reply = body;
          isLast = last;
          caller.wake();
        });
  }
}
