package dev.ramjet.bench.driver;

import java.util.Locale;

/** A client library, and a way to use it. */
public enum ClientKind implements Connector {
  /** Ramjet's client, with futures. */
  RAMJET,
  /** Ramjet's client, blocking a virtual thread for each call. */
  RAMJET_VIRTUAL,
  /** Ramjet's client, blocking a platform thread for each call. */
  RAMJET_BLOCKING,
  /** Aerospike's client, blocking a platform thread for each call. */
  STOCK_BLOCKING,
  /** Aerospike's client on Netty's event loops. */
  STOCK_NETTY,
  /** Aerospike's client on its own event loops. */
  STOCK_NIO;

  @Override
  public Driver connect(Target target, int concurrency) throws UnreachableException {
    return switch (this) {
      case RAMJET -> RamjetDriver.connect(target, concurrency, null);
      case RAMJET_VIRTUAL ->
          RamjetDriver.connect(target, concurrency, Thread.ofVirtual().factory());
      case RAMJET_BLOCKING ->
          RamjetDriver.connect(target, concurrency, Thread.ofPlatform().factory());
      case STOCK_BLOCKING -> StockDriver.connect(target, concurrency, null);
      case STOCK_NETTY -> StockDriver.connect(target, concurrency, StockDriver.nettyLoops());
      case STOCK_NIO -> StockDriver.connect(target, concurrency, StockDriver.nioLoops());
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
