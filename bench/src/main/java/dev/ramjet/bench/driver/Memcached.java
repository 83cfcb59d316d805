package dev.ramjet.bench.driver;

/**
 * A client of Memcached's meta protocol, which pipelines its calls over some connections. It heeds
 * only a target's host, which must name its port.
 */
public record Memcached(int connections) implements Connector {
  @Override
  public Driver connect(Target target, int concurrency) throws UnreachableException {
    return new MemcachedDriver(target, Math.min(connections, concurrency));
  }

  @Override
  public String toString() {
    return "memcached";
  }
}
