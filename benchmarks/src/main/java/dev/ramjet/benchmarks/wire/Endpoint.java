package dev.ramjet.benchmarks.wire;

import java.net.InetSocketAddress;
import java.util.function.LongPredicate;

/** Where connections go. They pass over the keys of a script that the endpoint does not take. */
public record Endpoint(InetSocketAddress address, LongPredicate takesKey) {
  public static Endpoint forAllKeys(InetSocketAddress address) {
    return new Endpoint(address, _ -> true);
  }
}
