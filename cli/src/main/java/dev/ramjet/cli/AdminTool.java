package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.cli.support.Failure;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.ResultCode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;

/** A command that sends admin messages. */
abstract class AdminTool extends Tool {
  /** Longer than a node waits for the voters. */
  private static final int TIMEOUT_MILLIS = 20_000;

  private static final int MOST_REPLY_BYTES = 128 << 20;

  @Mixin final HostOption hosts = new HostOption();
  @Mixin final JsonOption json = new JsonOption();

  /** Sends a change, and ends the command. */
  final int change(AdminMessage request) {
    send(request);
    return done();
  }

  final void send(AdminMessage request) {
    check(ask(request).getFirst().result());
  }

  final int done() {
    if (json.isWanted()) {
      printJson(Map.of("done", true));
    } else {
      out().println("done");
    }
    return ExitStatus.OK;
  }

  final Stream<AdminMessage> list(AdminMessage request) {
    List<AdminMessage> entries = ask(request);
    check(entries.getLast().result());
    return entries.stream().filter(entry -> entry.result() == ResultCode.OK);
  }

  final List<AdminMessage> ask(AdminMessage request) {
    ByteBuf out = Unpooled.buffer();
    int frame = Frame.begin(out);
    request.write(out);
    Frame.finish(out, frame, Frame.TYPE_ADMIN);
    try (Socket socket = connect()) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(ByteBufUtil.getBytes(out));
      ByteBuf header = take(socket, Frame.HEADER_BYTES);
      ByteBuf body = take(socket, (int) Math.min(Frame.bodyLength(header, 0), MOST_REPLY_BYTES));
      List<AdminMessage> messages = new ArrayList<>();
      do {
        messages.add(AdminMessage.read(body));
      } while (body.isReadable());
      return messages;
    } catch (IOException | IllegalArgumentException e) {
      throw new Failure(
          ExitStatus.IN_DOUBT,
          "no answer (" + e.getMessage() + "); list them to see what holds",
          e);
    }
  }

  private Socket connect() {
    List<String> failures = new ArrayList<>();
    for (String host : hosts.all()) {
      try {
        return hosts.plain().openSocket(host);
      } catch (IOException e) {
        failures.add(host + ": " + e.getMessage());
      }
    }
    throw new Failure(ExitStatus.UNREACHABLE, String.join("; ", failures));
  }

  private static ByteBuf take(Socket socket, int length) throws IOException {
    byte[] bytes = socket.getInputStream().readNBytes(length);
    if (bytes.length < length) {
      throw new IOException("the node hung up");
    }
    return Unpooled.wrappedBuffer(bytes);
  }

  /** The reply has no room for words. */
  private static void check(ResultCode result) {
    if (result == ResultCode.OK || result == ResultCode.END_OF_LIST) {
      return;
    }
    String names = "a name is 1 to 63 ASCII letters, digits or _ - . @ $";
    String why =
        switch (result) {
          case SECURITY_NOT_ENABLED -> "the node has no users; add a table [users] to its config";
          case NOT_AUTHENTICATED -> "sign in with --user";
          case NOT_PERMITTED -> "that takes the privilege user-admin";
          case BAD_USER -> "there is no such user, or can be none: " + names;
          case BAD_ROLE -> "there is no such role, it is built in, or there can be none: " + names;
          case USER_EXISTS, ROLE_EXISTS -> "that name is taken";
          case BAD_PRIVILEGE ->
              "a privilege names an unknown namespace, or the role does not have it";
          case BAD_ADDRESSES -> "expected IP addresses, or networks such as 10.1.0.0/16";
          case BAD_STATE ->
              "nobody could manage users after that; grant user-admin to another first";
          case SERVER_FULL -> "that would pass a limit on users, roles or what they list";
          case TIMEOUT -> "the voters did not answer, so the change may or may not stand";
          default -> "result " + result.code() + "; the node's log says why";
        };
    throw new Failure(result == ResultCode.TIMEOUT ? ExitStatus.IN_DOUBT : ExitStatus.FAILED, why);
  }
}
