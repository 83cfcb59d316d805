package dev.ramjet.benchmarks.peers;

/** A server, and the way by which the load reaches it. */
record Side(Setup setup, Route route) {
  enum Route {
    /** The lean generator, to the node that has each key. */
    WIRE,
    /** The same, on a connection of the shard that has the key. */
    OWN_SHARD,
    OTHER_SHARD,
    STOCK_CLIENT,
    RAMJET_CLIENT
  }

  static Side of(Setup setup) {
    return new Side(setup, Route.WIRE);
  }

  String label() {
    return route == Route.OWN_SHARD ? "the key's own shard" : setup.label;
  }
}
