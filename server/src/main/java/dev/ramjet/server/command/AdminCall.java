package dev.ramjet.server.command;

import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.server.users.Administration;
import dev.ramjet.server.users.DeniedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A login, or a command on users and roles. */
final class AdminCall implements Call {
  private final Caller caller;
  private final ByteBuf request;
  private @Nullable CompletableFuture<List<AdminMessage>> reply;
  private @Nullable Refusal refusal;

  AdminCall(Caller caller, ByteBuf body) {
    this.caller = caller;
    request = Unpooled.wrappedBuffer(ByteBufUtil.getBytes(body));
  }

  @Override
  public boolean runsAlone() {
    return true;
  }

  @Override
  public boolean advance(Replies out) {
    if (reply == null) {
      reply = begin();
    }
    if (!reply.isDone()) {
      return false;
    }
    ByteBuf body = Unpooled.buffer();
    reply.join().forEach(message -> message.write(body));
    if (refusal != null) {
      caller.home().reject(refusal);
    }
    out.writeFrame(Frame.TYPE_ADMIN, body, refusal);
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail by then.
  private CompletableFuture<List<AdminMessage>> begin() {
    Workbench home = caller.home();
    CompletableFuture<List<AdminMessage>> begun =
        CompletableFuture.completedFuture(request)
            .thenApply(AdminMessage::read)
            .thenCompose(message ->
                new Administration(
                        home.services().guard(),
                        caller.session(),
                        home.shard()::run,
                        home.services().shards()::runBlocking,
                        message)
                    .run())
            .exceptionally(failure -> {
              refusal = DeniedException.refusalOf(failure);
              return List.of(AdminMessage.reply(refusal.code()));
            });
    begun.thenRun(() -> home.shard().run(caller::wake));
    return begun;
  }
}
