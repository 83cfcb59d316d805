package dev.ramjet.server.job;

import static java.util.Comparator.comparingInt;

import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.protocol.Partitions;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * One node's bid for partitions of a background job, as a change of the catalog.
 *
 * <pre>
 * job/ID           the revision at which it began, a space, its unclaimed partitions in Base64
 * job-claim/NODE   the token of that node's last claim
 * </pre>
 */
final class Claim {
  /** How many jobs are remembered. A node gets a job long before so many others have begun. */
  static final int MOST_JOBS = 256;

  private static final String JOBS = "job/";

  private record Entry(int revision, BitSet unclaimed) {
    static Entry parse(String text) {
      int space = text.indexOf(' ');
      return new Entry(
          Integer.parseInt(text.substring(0, space)),
          BitSet.valueOf(Base64.getDecoder().decode(text.substring(space + 1))));
    }

    String text() {
      return revision + " " + Base64.getEncoder().encodeToString(unclaimed.toByteArray());
    }
  }

  private final String jobKey;
  private final String nodeKey;
  private final BitSet wanted;
  private final boolean mayBegin;
  private final String token = UUID.randomUUID().toString();
  private volatile BitSet won = new BitSet();

  /**
   * @param mayBegin whether a job that the catalog lacks is a new one, and not a forgotten one
   */
  Claim(long jobId, String nodeId, BitSet wanted, boolean mayBegin) {
    jobKey = JOBS + Long.toUnsignedString(jobId);
    nodeKey = "job-claim/" + nodeId;
    this.wanted = wanted;
    this.mayBegin = mayBegin;
  }

  static BitSet allPartitions() {
    BitSet all = new BitSet();
    all.set(0, Partitions.COUNT);
    return all;
  }

  /** The partitions that the last amendment takes. */
  BitSet won() {
    return won;
  }

  Catalog.Amendment amend(Catalog catalog) {
    if (catalog.get(nodeKey).equals(Optional.of(token))) {
      return catalog.put(nodeKey, token); // The last try counted, and only its answer was lost.
    }
    Optional<Entry> known = catalog.get(jobKey).map(Entry::parse);
    Entry entry =
        known.orElseGet(
            () -> new Entry(catalog.revision(), mayBegin ? allPartitions() : new BitSet()));
    BitSet taken = (BitSet) wanted.clone();
    taken.and(entry.unclaimed());
    entry.unclaimed().andNot(taken);
    won = taken;
    boolean begins = mayBegin && known.isEmpty();
    return new Catalog.Amendment(
        catalog.revision(),
        begins || !taken.isEmpty() ? Map.of(jobKey, entry.text(), nodeKey, token) : Map.of(),
        begins ? oldestBeyondLimit(catalog) : List.of());
  }

  private static List<String> oldestBeyondLimit(Catalog catalog) {
    Map<String, String> jobs = catalog.under(JOBS);
    return jobs.entrySet().stream()
        .sorted(comparingInt(job -> Entry.parse(job.getValue()).revision()))
        .limit(Math.max(0, jobs.size() + 1 - MOST_JOBS))
        .map(Map.Entry::getKey)
        .toList();
  }
}
