package dev.ramjet.client;

import static dev.ramjet.protocol.MessageFlags.DELETE;
import static dev.ramjet.protocol.MessageFlags.NO_BIN_DATA;
import static dev.ramjet.protocol.MessageFlags.READ;
import static dev.ramjet.protocol.MessageFlags.WRITE;
import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.Field;
import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.MessageHeader;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request on one record. Every call is one of these, with a {@link Meaning} for its reply.
 *
 * @param name for errors and observers
 * @param options the defaults for a read
 * @param timeout null for the client's
 * @param answered the steps, if the reply is to have a result for each; else none
 */
record Command(
    String name,
    Key key,
    int flags,
    Ops ops,
    WriteOptions options,
    @Nullable Duration timeout,
    @Nullable Condition filter,
    List<Operation> answered) {

  Command {
    requireNonNull(key, "key");
    ops.checkCount();
  }

  static Command get(Key key, ReadOptions options) {
    return new Command(
        "get",
        key,
        READ | options.flags | options.consistency.flags,
        options.bins,
        WriteOptions.defaults(),
        options.timeout,
        options.filter,
        List.of());
  }

  static Command exists(Key key, ReadOptions options) {
    return new Command(
        "exists",
        key,
        READ
            | NO_BIN_DATA
            | (options.flags & MessageFlags.BATCH_PRIORITY)
            | options.consistency.flags,
        Ops.NONE,
        WriteOptions.defaults(),
        options.timeout,
        options.filter,
        List.of());
  }

  static Command put(Key key, Bins bins, WriteOptions options) {
    return write("put", key, WRITE, writesOf(bins, options), options);
  }

  /** A put whose reply is the whole record. */
  static Command putAndGet(Key key, Bins bins, WriteOptions options) {
    Operation getAll = Operation.getAll();
    Ops ops = Ops.join(List.of(writesOf(bins, options), getAll.encoded()));
    return write("put", key, WRITE | getAll.flags, ops, options);
  }

  private static Ops writesOf(Bins bins, WriteOptions options) {
    Ops writes = bins.toWrites(options.mode.replaces());
    if (writes.count() == 0) {
      throw new IllegalArgumentException(
          "a put needs at least one bin to write; to remove a record, delete it");
    }
    return writes;
  }

  static Command delete(Key key, WriteOptions options) {
    return write("delete", key, WRITE | DELETE, Ops.NONE, options);
  }

  static Command touch(Key key, WriteOptions options) {
    return write("touch", key, WRITE, Operation.touch().encoded(), options);
  }

  static Command operate(Key key, List<Operation> steps, WriteOptions options) {
    if (steps.isEmpty()) {
      throw new IllegalArgumentException("operate needs at least one operation");
    }
    int flags = steps.stream().mapToInt(step -> step.flags).reduce(0, (a, b) -> a | b);
    Ops ops = Ops.join(steps.stream().map(Operation::encoded).toList());
    // A node refuses to answer each step if one of them reads every bin.
    boolean answersEach =
        (flags & MessageFlags.GET_ALL) == 0
            && steps.stream().anyMatch(TypedOperation.class::isInstance);
    // In a read, the TTL's place on the wire means something else.
    WriteOptions sent = (flags & WRITE) == 0 ? WriteOptions.defaults() : options;
    return new Command(
        "operate",
        key,
        flags
            | sent.flags()
            | options.priorityFlag
            | (answersEach ? MessageFlags.RESPOND_ALL_OPS : 0),
        ops,
        sent,
        options.timeout,
        options.filter,
        answersEach ? List.copyOf(steps) : List.of());
  }

  static Command add(Key key, String bin, long amount, WriteOptions options) {
    return operate(key, List.of(Operation.add(bin, amount), Operation.get(bin)), options);
  }

  private static Command write(String name, Key key, int flags, Ops ops, WriteOptions options) {
    return new Command(
        name,
        key,
        flags | options.flags(),
        ops,
        options,
        options.timeout,
        options.filter,
        List.of());
  }

  boolean acceptsAnyCopy() {
    return (flags & ReadConsistency.ANY_COPY.flags) != 0;
  }

  boolean writes() {
    return (flags & WRITE) != 0;
  }

  void writeTo(ByteBuf out) {
    boolean storesKey = options.storesKey || (key.isAlwaysStored() && writes());
    MessageHeader.writeRequest(
        out,
        flags,
        options.expectedGeneration(),
        options.ttl,
        key.fieldCount(storesKey) + (filter == null ? 0 : 1),
        ops.count());
    key.writeFields(out, storesKey);
    if (filter != null) {
      Field.write(out, Field.FILTER, filter.form.bytes());
    }
    ops.writeTo(out);
  }

  RamjetException failure(@Nullable String node, ErrorCode code, String why, boolean unanswered) {
    return RamjetException.of(name + " of " + key, key, node, code, why, unanswered && writes());
  }
}
