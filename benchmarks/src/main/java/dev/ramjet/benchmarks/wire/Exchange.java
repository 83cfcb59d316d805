package dev.ramjet.benchmarks.wire;

/** A call in flight, and what has come of it so far. A connection reuses a few of these. */
final class Exchange {
  Call call = Call.GET;
  long key;
  long dueNanos;
  int records;
  boolean isOverload;

  void begin(Call call, long key, long dueNanos) {
    this.call = call;
    this.key = key;
    this.dueNanos = dueNanos;
    records = 0;
    isOverload = false;
  }

  WrongAnswerException wrong(String what) {
    return new WrongAnswerException(call + " of key " + key + " got " + what);
  }
}
