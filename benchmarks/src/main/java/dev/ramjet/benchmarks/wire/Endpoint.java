package dev.ramjet.benchmarks.wire;

import com.aerospike.client.Info;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** Where connections go. They pass over the keys of a script that the endpoint does not take. */
public record Endpoint(InetSocketAddress address, LongPredicate takesKey) {
  public static Endpoint forAllKeys(InetSocketAddress address) {
    return new Endpoint(address, _ -> true);
  }

  /** Takes the keys of which the node is the primary now. */
  public static Endpoint forOwnKeys(InetSocketAddress node, Dataset dataset) {
    String claim =
        Stream.of(Info.request(node, "replicas").split(";", 0))
            .filter(each -> each.startsWith(Dataset.NAMESPACE + ":"))
            .findAny()
            .orElseThrow();
    byte[] primaries = Base64.getDecoder().decode(claim.split(",", 0)[2]);
    return new Endpoint(
        node,
        key -> {
          int partition = dataset.partitionOf(key);
          return (primaries[partition / Byte.SIZE] & (0x80 >> (partition % Byte.SIZE))) != 0;
        });
  }
}
