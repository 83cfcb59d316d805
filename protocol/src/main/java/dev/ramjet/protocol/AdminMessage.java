package dev.ramjet.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A login, a command on users and roles, an answer to either, or one entry of a listing. Its parts
 * are laid out as {@link Field}s. A listing is messages in a row, the last with {@link
 * ResultCode#END_OF_LIST}.
 *
 * <pre>
 * 0   1        2         3            4       16
 * | 0 | result | command | fieldCount | 0 ... | fields ...
 * </pre>
 *
 * <p>Whatever is malformed throws {@link IllegalArgumentException}. A part that is absent reads as
 * empty, or zero.
 */
public final class AdminMessage {
  /** In a list, whose count takes a byte. */
  public static final int MAX_ITEMS = 255;

  private static final int HEADER_BYTES = 16;
  private static final int RESULT_OFFSET = 1;
  private static final int COMMAND_OFFSET = 2;
  private static final int FIELD_COUNT_OFFSET = 3;

  /** The three kinds of password are each a {@link Password#credential}. */
  public enum Part {
    USER(0),
    PASSWORD(1),
    OLD_PASSWORD(2),
    CREDENTIAL(3),
    TOKEN(5),
    TOKEN_SECONDS(6),
    ROLES(10),
    ROLE(11),
    PRIVILEGES(12),
    ADDRESSES(13),
    READ_QUOTA(14),
    WRITE_QUOTA(15);

    private final int code;

    Part(int code) {
      this.code = code;
    }
  }

  private final int result;
  private final int command;
  private final Map<Integer, byte[]> fields = new LinkedHashMap<>();

  private AdminMessage(int result, int command) {
    this.result = result;
    this.command = command;
  }

  public static AdminMessage request(AdminCommand command) {
    return new AdminMessage(ResultCode.OK.code(), command.code);
  }

  public static AdminMessage reply(ResultCode result) {
    return new AdminMessage(result.code(), 0);
  }

  /** Takes one message from a buffer. */
  public static AdminMessage read(ByteBuf in) {
    ByteBuf header = take(in, HEADER_BYTES);
    AdminMessage message =
        new AdminMessage(
            header.getUnsignedByte(RESULT_OFFSET), header.getUnsignedByte(COMMAND_OFFSET));
    for (int left = header.getUnsignedByte(FIELD_COUNT_OFFSET); left > 0; left--) {
      int field = in.readerIndex();
      if (!Field.fits(in, field, in.writerIndex())) {
        throw cutShort();
      }
      message.fields.put(
          Field.type(in, field),
          ByteBufUtil.getBytes(in, Field.dataOffset(field), Field.dataLength(in, field)));
      in.readerIndex(Field.next(in, field));
    }
    return message;
  }

  public void write(ByteBuf out) {
    int header = out.writerIndex();
    out.writeZero(HEADER_BYTES)
        .setByte(header + RESULT_OFFSET, result)
        .setByte(header + COMMAND_OFFSET, command)
        .setByte(header + FIELD_COUNT_OFFSET, fields.size());
    fields.forEach((type, data) -> Field.write(out, type, data));
  }

  public ResultCode result() {
    return ResultCode.of(result);
  }

  public Optional<AdminCommand> command() {
    return Stream.of(AdminCommand.values()).filter(each -> each.code == command).findAny();
  }

  public boolean has(Part part) {
    return fields.containsKey(part.code);
  }

  public byte[] bytes(Part part) {
    return fields.getOrDefault(part.code, new byte[0]);
  }

  public String text(Part part) {
    return new String(bytes(part), UTF_8);
  }

  public long number(Part part) {
    return has(part) ? take(view(part), Integer.BYTES).readUnsignedInt() : 0;
  }

  public List<String> addresses() {
    return Stream.of(text(Part.ADDRESSES).split(",", 0))
        .map(String::strip)
        .filter(address -> !address.isEmpty())
        .toList();
  }

  public List<String> roles() {
    return list(Part.ROLES, AdminMessage::takeName);
  }

  public List<Privilege> privileges() {
    return list(Part.PRIVILEGES, AdminMessage::takePrivilege);
  }

  public AdminMessage with(Part part, byte[] data) {
    fields.put(part.code, data);
    return this;
  }

  public AdminMessage with(Part part, String text) {
    return with(part, text.getBytes(UTF_8));
  }

  public AdminMessage with(Part part, long number) {
    return with(part, Unpooled.copyInt((int) number).array());
  }

  public AdminMessage withAddresses(List<String> addresses) {
    return addresses.isEmpty() ? this : with(Part.ADDRESSES, String.join(",", addresses));
  }

  public AdminMessage withRoles(List<String> roles) {
    return withList(Part.ROLES, roles, AdminMessage::writeName);
  }

  public AdminMessage withPrivileges(List<Privilege> privileges) {
    return withList(
        Part.PRIVILEGES,
        privileges,
        (out, privilege) -> {
          out.writeByte(privilege.kind().code);
          if (privilege.kind().hasScope()) {
            writeName(out, privilege.namespace());
            writeName(out, privilege.set());
          }
        });
  }

  private <T> AdminMessage withList(Part part, List<T> items, BiConsumer<ByteBuf, T> writer) {
    ByteBuf out = Unpooled.buffer().writeByte(inAByte(items.size()));
    items.forEach(item -> writer.accept(out, item));
    return with(part, ByteBufUtil.getBytes(out));
  }

  private static void writeName(ByteBuf out, String name) {
    out.writeByte(inAByte(ByteBufUtil.utf8Bytes(name))).writeCharSequence(name, UTF_8);
  }

  private static int inAByte(int count) {
    if (count > MAX_ITEMS) {
      throw new IllegalArgumentException("a name or a list is longer than " + MAX_ITEMS);
    }
    return count;
  }

  private <T> List<T> list(Part part, Function<ByteBuf, T> reader) {
    ByteBuf in = view(part);
    int count = in.isReadable() ? in.readUnsignedByte() : 0;
    return Stream.generate(() -> reader.apply(in)).limit(count).toList();
  }

  private static Privilege takePrivilege(ByteBuf in) {
    int code = take(in, 1).readUnsignedByte();
    Privilege.Kind kind =
        Stream.of(Privilege.Kind.values())
            .filter(each -> each.code == code)
            .findAny()
            .orElseThrow(() -> new IllegalArgumentException("a privilege is not known"));
    return kind.hasScope()
        ? new Privilege(kind, takeName(in), takeName(in))
        : Privilege.everywhere(kind);
  }

  private static String takeName(ByteBuf in) {
    return take(in, take(in, 1).readUnsignedByte()).toString(UTF_8);
  }

  private ByteBuf view(Part part) {
    return Unpooled.wrappedBuffer(bytes(part));
  }

  private static ByteBuf take(ByteBuf in, int length) {
    if (in.readableBytes() < length) {
      throw cutShort();
    }
    return in.readSlice(length);
  }

  private static IllegalArgumentException cutShort() {
    return new IllegalArgumentException("an admin message is cut short");
  }
}
