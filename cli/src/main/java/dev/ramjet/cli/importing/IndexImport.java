package dev.ramjet.cli.importing;

import dev.ramjet.cli.support.Words;
import dev.ramjet.client.ErrorCode;
import dev.ramjet.client.Index;
import dev.ramjet.client.RamjetException;
import dev.ramjet.client.WriteInDoubtException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Gives the copy of a cluster the indexes that its source has. */
public final class IndexImport {
  private IndexImport() {}

  /**
   * Returns the names of those that the target now has, and builds in the background. One that it
   * refuses, such as a geospatial one, is named and left out.
   *
   * @param set empty for all; else only its own indexes are copied
   */
  public static List<String> copy(
      ClusterImport.Side source, ClusterImport.Side target, String set, PrintWriter err) {
    List<String> created = new ArrayList<>();
    for (Index<?> index : source.cluster().indexes().list(source.namespace())) {
      try {
        if (set.isEmpty() || set.equals(index.set())) {
          target.cluster().indexes().create(index.inNamespace(target.namespace()));
          created.add(index.name());
        }
      } catch (RamjetException e) {
        if (e instanceof WriteInDoubtException
            || e.code() == ErrorCode.CONNECTION
            || e.code() == ErrorCode.TIMEOUT) {
          throw e;
        }
        err.println(Words.printable("Left out: " + e.getMessage()));
      }
    }
    return created;
  }
}
