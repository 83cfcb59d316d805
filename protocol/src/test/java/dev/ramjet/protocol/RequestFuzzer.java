package dev.ramjet.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.BitSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** No frame body makes a parser throw, and all that an accepted one points at lies within it. */
class RequestFuzzer {
  private final Request request = new Request();
  private final BatchCursor cursor = new BatchCursor();

  static Stream<Arguments> capturedBodies() {
    ByteBuf ordered = Unpooled.buffer();
    ScanWriter.reading(ordered, new byte[] {'n'}, new byte[] {'s'}, 0)
        .keys(new KeyRange(new BitSet(), new byte[] {3, 'a'}, true, new byte[] {4}))
        .finish(0);
    return Stream.concat(
            Captures.ALL.stream().map(capture -> capture.requestBody()), Stream.of(ordered))
        .map(body -> Arguments.of(ByteBufUtil.getBytes(body)));
  }

  @MethodSource("capturedBodies")
  @FuzzTest
  void anyBodyIsRefusedOrReadable(byte[] bytes) {
    ByteBuf body = Unpooled.wrappedBuffer(bytes);
    for (String command : Info.commands(body, 0, bytes.length)) {
      assertThat(command).isNotEmpty().doesNotContain("\n");
    }
    if (request.parse(body, 0, bytes.length) != null) {
      return;
    }
    switch (request.kind()) {
      case RECORD -> assertReadable(request);
      case BATCH -> assertRowsReadable();
      case SCAN -> assertPassesOn(new ScanRequest(request));
    }
  }

  /** Another node takes a selection that it cannot parse for a bug. */
  private void assertPassesOn(ScanRequest scan) {
    assertThat(scan.partitions()).allMatch(partition -> partition.id() < Partitions.COUNT);
    ByteBuf selection = Unpooled.buffer();
    scan.writeSelection(selection);
    assertThat(request.parse(selection, 0, selection.writerIndex())).isNull();
  }

  private void assertRowsReadable() {
    assertThat(cursor.open(request) == null).isEqualTo(cursor.hasNext());
    while (cursor.hasNext()) {
      if (cursor.next(request) == null) {
        assertReadable(request);
      }
    }
  }

  private static void assertReadable(Request request) {
    ByteBuf body = request.buffer();
    assertWithin(body, request.namespaceOffset(), request.namespaceLength());
    assertWithin(body, request.setOffset(), request.setLength());
    assertWithin(body, request.userKeyOffset(), request.userKeyLength());
    assertWithin(body, request.digestOffset(), Digest.BYTES);
    for (int i = 0, op = request.firstOp(); i < request.opCount(); i++, op = Op.next(body, op)) {
      assertWithin(body, Op.valueOffset(body, op), Op.valueLength(body, op));
    }
  }

  private static void assertWithin(ByteBuf body, int offset, int length) {
    assertThat(length).isBetween(0, body.capacity() - offset);
  }
}
