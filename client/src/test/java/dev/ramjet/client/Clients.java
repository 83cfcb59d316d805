package dev.ramjet.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.Value;
import com.aerospike.client.policy.ClientPolicy;
import dev.ramjet.server.testing.Await;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of the client share. */
final class Clients {
  private Clients() {}

  static String seed(InetSocketAddress address) {
    return address.getAddress().getHostAddress() + ":" + address.getPort();
  }

  /** With deadlines that only a fault misses. */
  static ClientOptions optionsFor(InetSocketAddress address) {
    return patient(ClientOptions.seeds(seed(address)));
  }

  static ClientOptions patient(ClientOptions options) {
    return options.withTimeout(Await.DEADLINE).withConnectTimeout(Await.DEADLINE);
  }

  static AerospikeClient stock(InetSocketAddress address) {
    var policy = new ClientPolicy();
    policy.timeout = (int) Await.DEADLINE.toMillis();
    policy.readPolicyDefault.setTimeout(policy.timeout);
    policy.writePolicyDefault.setTimeout(policy.timeout);
    return new AerospikeClient(policy, address.getHostString(), address.getPort());
  }

  /** A result from either client, in a form that compares by content and by order. */
  static Object plain(Object result) {
    return switch (result) {
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      case OpaqueValue sketch -> plain(sketch.bytes());
      case Value.HLLValue sketch -> plain(sketch.getBytes());
      case Map<?, ?> map -> List.copyOf(map.entrySet());
      case null, default -> result;
    };
  }

  /** Keys named {@code key-0} and on. */
  static List<Key> keys(String set, int count) {
    return IntStream.range(0, count).mapToObj(i -> Key.of("test", set, "key-" + i)).toList();
  }

  /** Stores each key's own name as its value, beside some other bins. */
  static void storeNames(RamjetClient client, List<Key> keys, Bins others) {
    client
        .batch(keys.stream().map(k -> BatchEntry.put(k, others.with("name", nameOf(k)))).toList())
        .forEach(BatchResult::record);
  }

  static void assertReadsNames(RamjetClient client, List<Key> keys) {
    assertThat(keys.stream().map(client.async()::get).toList())
        .map(future -> future.join().orElseThrow().get("name"))
        .isEqualTo(keys.stream().map(Clients::nameOf).toList());
  }

  static Object nameOf(Key key) {
    return key.userKey().orElseThrow();
  }

  /** Waits for a future, and throws what the blocking call would. */
  static <T> T await(CompletableFuture<T> future) throws Throwable {
    try {
      return future.get(Await.DEADLINE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause();
    }
  }

  /** The call fails for certain: it is not in doubt. */
  static AbstractThrowableAssert<?, ?> assertFails(ErrorCode code, ThrowingCallable call) {
    return assertThrows(RamjetException.class, code, call);
  }

  static AbstractThrowableAssert<?, ?> assertInDoubt(ErrorCode code, ThrowingCallable call) {
    return assertThrows(WriteInDoubtException.class, code, call);
  }

  private static AbstractThrowableAssert<?, ?> assertThrows(
      Class<? extends RamjetException> type, ErrorCode code, ThrowingCallable call) {
    return assertThatThrownBy(call)
        .isExactlyInstanceOf(type)
        .satisfies(e -> assertThat(((RamjetException) e).code()).as("%s", e).isEqualTo(code));
  }
}
