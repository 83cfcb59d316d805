package dev.ramjet.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScanRequestTest {
  private static final ScanRequest.Partition FRESH = new ScanRequest.Partition(1, null);
  private static final ScanRequest.Partition RESUMED =
      new ScanRequest.Partition(2, new Digest(2, 0, 0));

  private static List<Integer> fieldsOf(ScanRequest.Partition... partitions) {
    ByteBuf out = Unpooled.buffer();
    ScanWriter.reading(out, new byte[] {'n'}, new byte[0], 0)
        .rate(0)
        .partitions(List.of(partitions))
        .finish(0);
    List<Integer> types = new ArrayList<>();
    for (int at = MessageHeader.BYTES; at < out.writerIndex(); at = Field.next(out, at)) {
      types.add(Field.type(out, at));
    }
    assertThat(types).hasSize(MessageHeader.fieldCount(out, 0));
    return types;
  }

  @Test
  void aListOfPartitionsIsLeftOutWhenItIsEmpty() {
    assertThat(fieldsOf(FRESH)).contains(Field.PARTITION_IDS).doesNotContain(Field.RESUME_DIGESTS);
    assertThat(fieldsOf(RESUMED))
        .contains(Field.RESUME_DIGESTS)
        .doesNotContain(Field.PARTITION_IDS);
    assertThat(fieldsOf(FRESH, RESUMED)).contains(Field.PARTITION_IDS, Field.RESUME_DIGESTS);
  }

  /** Escaped, and passed on to another node, a longer one would outgrow a message. */
  @Test
  void aRangeOfKeysWithAnEndLongerThanAnyKeyIsRefused() {
    byte[] from = new byte[(8 << 20) + 1];
    from[0] = ValueType.BLOB;
    ByteBuf out = Unpooled.buffer();
    ScanWriter.reading(out, new byte[] {'n'}, new byte[] {'s'}, 0)
        .keys(new KeyRange(new BitSet(), from, true, new byte[0]))
        .finish(0);

    assertThat(new Request().parse(out, 0, out.writerIndex()).reason()).contains("over 8 MiB");
  }
}
