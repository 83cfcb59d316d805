package dev.ramjet.server.command;

import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.Handshake;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.info.InfoCommands;
import dev.ramjet.server.info.InfoRights;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An info request. Its commands run one after another, as one may depend on the last. */
final class InfoCall implements Call {
  private static final int MOST_REPLY_BYTES = 4 << 20;

  private final Caller caller;
  private final ArrayDeque<String> commands;
  private final ByteBuf reply = Unpooled.buffer();
  private @Nullable CompletableFuture<String> pending;
  private boolean switches;

  InfoCall(Caller caller, List<String> commands) {
    this.caller = caller;
    this.commands = new ArrayDeque<>(commands.isEmpty() ? InfoCommands.DEFAULTS : commands);
  }

  @Override
  public boolean runsAlone() {
    return true;
  }

  @Override
  public boolean advance(Replies out) {
    while (!commands.isEmpty()) {
      if (pending == null) {
        pending = begin(commands.getFirst());
      }
      if (!pending.isDone()) {
        return false;
      }
      Info.writeAnswer(reply, commands.removeFirst(), pending.join());
      pending = null;
    }
    out.writeFrame(Frame.TYPE_INFO, reply, null);
    if (switches) {
      caller.switchToEnvelopes();
    }
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure surfaces in the join.
  private CompletableFuture<String> begin(String command) {
    if (reply.writerIndex() > MOST_REPLY_BYTES) {
      return CompletableFuture.completedFuture(
          Info.error(
              ResultCode.PARAMETER, "the reply is too long, so send fewer commands at once"));
    }
    Refusal refusal = InfoRights.check(command, caller.session());
    if (refusal != null) {
      if (refusal.code() != ResultCode.PARAMETER) {
        caller.home().reject(refusal);
      }
      return CompletableFuture.completedFuture(Info.error(refusal.code(), refusal.reason()));
    }
    if (command.startsWith(Handshake.NAME)) {
      return CompletableFuture.completedFuture(shakeHands(command));
    }
    CompletableFuture<String> answer =
        caller
            .home()
            .services()
            .info()
            .answer(command, caller.localAddress(), caller.session().visibleSets());
    if (!answer.isDone()) {
      answer.whenComplete((value, failure) -> caller.home().shard().run(caller::wake));
    }
    return answer;
  }

  private String shakeHands(String command) {
    if (!command.equals(Handshake.COMMAND)) {
      return Handshake.refusal();
    }
    switches = true;
    Workbench home = caller.home();
    return new Handshake(home.shard().number(), home.services().shards().count()).answer();
  }
}
