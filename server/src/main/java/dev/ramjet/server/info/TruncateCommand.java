package dev.ramjet.server.info;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.VoidTime;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.namespace.Namespaces;
import dev.ramjet.server.relay.Cut;
import dev.ramjet.server.relay.Relays;
import dev.ramjet.server.relay.Truncation;
import dev.ramjet.server.shard.Shards;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code truncate} and {@code truncate-namespace}, which answer once the truncation is durable. */
record TruncateCommand(Namespaces namespaces, Shards shards, List<Relays> relays) {
  private static final Logger LOG = LoggerFactory.getLogger(TruncateCommand.class);
  private static final long NANOS_A_MILLI = 1_000_000;

  /** None unless they are well formed. */
  static Map<String, String> argumentsOf(InfoCommand command, boolean wholeNamespace) {
    Set<String> known =
        wholeNamespace ? Set.of("namespace", "lut") : Set.of("namespace", "set", "lut");
    return command.arguments(known).orElse(Map.of());
  }

  /** Anything doubtful is refused: a misread argument would delete the wrong records. */
  CompletableFuture<String> run(InfoCommand command, boolean wholeNamespace) {
    Map<String, String> arguments = argumentsOf(command, wholeNamespace);
    String set = arguments.getOrDefault("set", "");
    String lut = arguments.getOrDefault("lut", "0");
    if (!arguments.containsKey("namespace")
        || (set.isEmpty() && !wholeNamespace)
        || !lut.matches("\\d{1,19}")) {
      return refuse(
          ResultCode.PARAMETER,
          "expected a namespace, for truncate a set, and optionally lut in Unix nanoseconds");
    }
    if (set.getBytes(UTF_8).length > Request.MAX_SET_NAME_BYTES) {
      return refuse(
          ResultCode.PARAMETER,
          "a set's name has at most " + Request.MAX_SET_NAME_BYTES + " bytes");
    }
    Namespace namespace = namespaces.named(arguments.get("namespace")).orElse(null);
    if (namespace == null) {
      return refuse(ResultCode.INVALID_NAMESPACE, "no such namespace");
    }
    long unixMillis = Long.divideUnsigned(Long.parseUnsignedLong(lut), NANOS_A_MILLI);
    long beforeMillis = unixMillis - VoidTime.EPOCH_UNIX_MILLIS;
    Cut cut =
        new Cut(
            namespace.config().name(),
            wholeNamespace ? null : set,
            lut.equals("0") ? OptionalLong.empty() : OptionalLong.of(Math.max(0, beforeMillis)),
            List.of());
    return shards
        .<Long>gather((shard, done) -> done.accept(namespace.on(shard).store().nowMillis()))
        .thenCompose(times ->
            beforeMillis > Collections.max(times) + 1
                ? refuse(ResultCode.PARAMETER, "lut is in the future")
                : run(namespace, cut));
  }

  private CompletableFuture<String> run(Namespace namespace, Cut cut) {
    LOG.info(
        "namespace {}: truncating {}",
        cut.namespace(),
        cut.set() == null ? "every set" : "set " + InfoCommand.escape(cut.set()));
    return shards
        .<Boolean>gather((shard, done) -> {
          List<Integer> owned =
              IntStream.range(0, Partitions.COUNT)
                  .filter(partition -> namespace.store().shardOf(partition) == shard.number())
                  .boxed()
                  .toList();
          new Truncation(
                  shard, namespace.on(shard), relays.get(shard.number()), cut.of(owned), done)
              .start();
        })
        .thenApply(all ->
            all.contains(false)
                ? Info.error(
                    ResultCode.TIMEOUT,
                    "some records may be left, as the node's log or ramjet status explains")
                : "ok");
  }

  private static CompletableFuture<String> refuse(ResultCode code, String text) {
    return completedFuture(Info.error(code, text));
  }
}
