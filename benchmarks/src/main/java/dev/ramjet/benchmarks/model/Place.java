package dev.ramjet.benchmarks.model;

import com.aerospike.client.Key;
import com.aerospike.client.query.Statement;

/** Where a workload keeps its records. */
record Place(String namespace, String set) {
  Key key(int number) {
    return new Key(namespace, set, number);
  }

  Statement statement() {
    Statement statement = new Statement();
    statement.setNamespace(namespace);
    statement.setSetName(set);
    return statement;
  }
}
