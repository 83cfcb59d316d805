package dev.ramjet.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.protocol.ScanWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScanBudgetTest {
  @Test
  void scansAreRefusedLongBeforeTheyFillTheHeapAndAdmittedAgainWhenOneEnds() {
    ByteBuf message = Unpooled.buffer();
    ScanWriter.reading(message, new byte[] {'t'}, new byte[0], 0)
        .partitions(
            IntStream.range(0, Partitions.COUNT)
                .mapToObj(id -> new ScanRequest.Partition(id, null))
                .toList())
        .finish(0);
    Request request = new Request();
    assertThat(request.parse(message, 0, message.writerIndex())).isNull();
    ScanRequest scan = new ScanRequest(request);
    ScanBudget budget = new ScanBudget();

    long admitted = Stream.generate(() -> budget.take(scan)).takeWhile(taken -> taken).count();

    assertThat(admitted).isBetween(1L, Runtime.getRuntime().maxMemory() / (2 << 20));
    budget.giveBack(scan);
    assertThat(budget.take(scan)).isTrue();
  }
}
