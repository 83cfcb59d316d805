package dev.ramjet.server.testing;

import dev.ramjet.protocol.AdminCommand;
import dev.ramjet.protocol.AdminMessage;
import dev.ramjet.protocol.AdminMessage.Part;
import dev.ramjet.protocol.Frame;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Admin messages on a {@link RawClient}. */
public final class SignIn {
  private static final Map<String, String> CREDENTIALS = new ConcurrentHashMap<>();

  private SignIn() {}

  /** As the stock client makes it. */
  public static String credential(String password) {
    return CREDENTIALS.computeIfAbsent(
        password, com.aerospike.client.admin.AdminCommand::hashPassword);
  }

  public static AdminMessage logIn(RawClient socket, String user, String credential) {
    return ask(
        socket,
        AdminMessage.request(AdminCommand.LOGIN)
            .with(Part.USER, user)
            .with(Part.CREDENTIAL, credential));
  }

  /** One with no password. */
  public static byte[] frameOfLogin(String user) {
    return frame(bytesOf(AdminMessage.request(AdminCommand.LOGIN).with(Part.USER, user)));
  }

  public static int authenticate(RawClient socket, String user, byte[] token) {
    var request =
        AdminMessage.request(AdminCommand.AUTHENTICATE)
            .with(Part.USER, user)
            .with(Part.TOKEN, token);
    return ask(socket, request).result().code();
  }

  /** The first message of the reply. */
  public static AdminMessage ask(RawClient socket, AdminMessage request) {
    return ask(socket, bytesOf(request));
  }

  public static AdminMessage ask(RawClient socket, byte[] body) {
    try {
      socket.send(frame(body));
      return AdminMessage.read(Unpooled.wrappedBuffer(socket.readFrame()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] bytesOf(AdminMessage request) {
    ByteBuf body = Unpooled.buffer();
    request.write(body);
    return ByteBufUtil.getBytes(body);
  }

  private static byte[] frame(byte[] body) {
    return Frames.join(List.of(Frames.header(Frame.TYPE_ADMIN, body.length), body));
  }
}
