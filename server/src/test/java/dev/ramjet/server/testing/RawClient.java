package dev.ramjet.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aerospike.client.command.Buffer;
import com.aerospike.client.command.Command;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** One socket to a node, for what no stock client does. {@link Frames} makes its requests. */
public final class RawClient implements AutoCloseable {
  private static final long LENGTH_MASK = (1L << 48) - 1;

  /** One message of a reply. */
  public record Answer(int code, boolean last, int generation, int row, Map<String, Object> bins) {}

  private final Socket socket;
  private final DataInputStream in;
  private ByteBuffer frame = ByteBuffer.allocate(0);

  RawClient(Socket socket) throws IOException {
    this.socket = socket;
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  public RawClient send(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
    return this;
  }

  /** Sends from another thread, for more than the node will take before it is answered or read. */
  public void sendInBackground(byte[] bytes) {
    inBackground(() -> send(bytes));
  }

  /** Pipelines one request and discards its replies, until the connection is closed. */
  public void repeatInBackground(byte[] request) {
    inBackground(() -> in.transferTo(OutputStream.nullOutputStream()));
    inBackground(() -> {
      while (true) {
        send(request);
      }
    });
  }

  private static void inBackground(Callable<?> work) {
    // The task swallows the failure of a closed connection, which a test that cares sees in a read.
    Thread.startVirtualThread(new FutureTask<>(work));
  }

  public Answer read() throws IOException {
    while (!frame.hasRemaining()) {
      frame = ByteBuffer.wrap(readFrame());
    }
    boolean last = (frame.getInt() & Command.INFO3_LAST) != 0;
    int code = frame.getShort() & 0xff;
    int generation = frame.getInt();
    int row = (int) frame.getLong();
    int fieldCount = frame.getChar();
    int binCount = frame.getChar();
    for (int i = 0; i < fieldCount; i++) {
      takeSized();
    }
    Map<String, Object> bins = new HashMap<>();
    for (int i = 0; i < binCount; i++) {
      byte[] op = takeSized();
      int value = 4 + op[3];
      bins.put(
          new String(op, 4, op[3], UTF_8),
          Buffer.bytesToParticle(op[1], op, value, op.length - value));
    }
    return new Answer(code, last, generation, row, bins);
  }

  private byte[] takeSized() {
    byte[] bytes = new byte[frame.getInt()];
    frame.get(bytes);
    return bytes;
  }

  /** The records of a batch or scan, which must end without an error. */
  public List<Answer> readToLast() throws IOException {
    List<Answer> answers = new ArrayList<>();
    Answer answer = read();
    for (; !answer.last; answer = read()) {
      answers.add(answer);
    }
    if (answer.code != 0) {
      throw new AssertionError("the reply ended with result " + answer.code);
    }
    return answers;
  }

  public String readInfo() throws IOException {
    return new String(readFrame(), UTF_8);
  }

  /** The next frame's body. */
  public byte[] readFrame() throws IOException {
    byte[] body = new byte[Math.toIntExact(in.readLong() & LENGTH_MASK)];
    in.readFully(body);
    return body;
  }

  /** Waits for the next byte or the end of the connection, and says whether it was the end. */
  public boolean isClosedByNode() throws IOException {
    try {
      return in.read() < 0;
    } catch (SocketException reset) {
      return true;
    }
  }

  public boolean hasBytesWaiting() throws IOException {
    return frame.hasRemaining() || in.available() > 0;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
