package dev.ramjet.bench.driver;

/** A way to get a {@link Driver}. Its text names it in reports. */
public interface Connector {
  /** Returns once the server can be reached, with room for so many calls in flight. */
  Driver connect(Target target, int concurrency) throws UnreachableException;
}
