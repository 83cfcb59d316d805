package dev.ramjet.benchmarks.wire;

import dev.ramjet.bench.workload.Values;
import io.netty.buffer.ByteBuf;

/** A protocol in which to ask about one dataset. The server must answer a connection in order. */
public abstract sealed class Dialect permits AerospikeDialect, TextDialect {
  final Dataset dataset;
  private final Values values;
  private final byte[] value;
  private byte version;

  Dialect(Dataset dataset) {
    this.dataset = dataset;
    values = new Values(dataset.valueBytes());
    value = new byte[dataset.valueBytes()];
  }

  abstract void writeRequest(ByteBuf out, Call call, long key);

  /** Checks and consumes what it can of the answer, and returns whether that was all of it. */
  abstract boolean readAnswer(ByteBuf in, Exchange exchange);

  final void writeValue(ByteBuf out, long key) {
    values.fill(value, key, version++);
    out.writeBytes(value);
  }

  final void checkValue(ByteBuf in, int offset, long key, Exchange exchange) {
    in.getBytes(offset, value);
    if (!values.isValid(value, key)) {
      throw exchange.wrong("a value that key " + key + " was never given");
    }
  }
}
