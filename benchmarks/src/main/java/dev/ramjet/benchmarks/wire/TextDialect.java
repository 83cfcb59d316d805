package dev.ramjet.benchmarks.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;

/** RESP, or Memcached's meta commands. In both, a right answer is fixed text around the value. */
public final class TextDialect extends Dialect {
  private static final int KEY_DIGITS = 12;
  private static final int MOST_QUOTED_BYTES = 80;
  private static final byte[] LINE_END = {'\r', '\n'};

  @SuppressWarnings("ArrayRecordComponent") // Forms are never compared.
  private record Form(byte[] beforeKey, byte[] afterKey, byte[] answerLine) {
    static Form of(String beforeKey, String afterKey, String answerLine) {
      return new Form(
          beforeKey.getBytes(US_ASCII), afterKey.getBytes(US_ASCII), answerLine.getBytes(US_ASCII));
    }
  }

  private final Form get;
  private final Form replace;

  private TextDialect(Dataset dataset, Form get, Form replace) {
    super(dataset);
    this.get = get;
    this.replace = replace;
  }

  public static Dialect resp(Dataset dataset) {
    String key = "$" + KEY_DIGITS + "\r\n";
    String value = "$" + dataset.valueBytes() + "\r\n";
    return new TextDialect(
        dataset,
        Form.of("*2\r\n$3\r\nGET\r\n" + key, "\r\n", value),
        Form.of("*3\r\n$3\r\nSET\r\n" + key, "\r\n" + value, "+OK\r\n"));
  }

  public static Dialect memcached(Dataset dataset) {
    String length = " " + dataset.valueBytes() + "\r\n";
    return new TextDialect(
        dataset, Form.of("mg ", " v\r\n", "VA" + length), Form.of("ms ", length, "HD\r\n"));
  }

  private Form formOf(Call call) {
    return switch (call) {
      case GET -> get;
      case REPLACE -> replace;
      default -> throw new IllegalArgumentException("only Aerospike's protocol has " + call);
    };
  }

  @Override
  void writeRequest(ByteBuf out, Call call, long key) {
    Form form = formOf(call);
    out.writeBytes(form.beforeKey());
    for (int digit = KEY_DIGITS - 1; digit >= 0; digit--) {
      out.writeByte(Character.forDigit((int) (key >>> (4 * digit)) & 0xF, 16));
    }
    out.writeBytes(form.afterKey());
    if (call == Call.REPLACE) {
      writeValue(out, key);
      out.writeBytes(LINE_END);
    }
  }

  @Override
  boolean readAnswer(ByteBuf in, Exchange exchange) {
    byte[] line = formOf(exchange.call).answerLine();
    int start = in.readerIndex();
    // A miss is shorter than a right answer, so it must be noticed before that much has come.
    for (int i = 0; i < Math.min(line.length, in.readableBytes()); i++) {
      if (in.getByte(start + i) != line[i]) {
        String text = in.toString(start, Math.min(in.readableBytes(), MOST_QUOTED_BYTES), US_ASCII);
        throw exchange.wrong(text.lines().findFirst().orElseThrow());
      }
    }
    boolean hasValue = exchange.call == Call.GET;
    int length = line.length + (hasValue ? dataset.valueBytes() + LINE_END.length : 0);
    if (in.readableBytes() < length) {
      return false;
    }
    if (hasValue) {
      checkValue(in, start + line.length, exchange.key, exchange);
    }
    in.skipBytes(length);
    exchange.records = 1;
    return true;
  }
}
