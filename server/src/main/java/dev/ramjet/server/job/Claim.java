package dev.ramjet.server.job;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.protocol.Partitions;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * One node's bids for partitions of background jobs, as one change of the catalog.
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

  /**
   * @param mayBegin whether a job that the catalog lacks is a new one, and not a forgotten one
   */
  record Bid(long jobId, BitSet wanted, boolean mayBegin) {}

  private final String nodeKey;
  private final List<Bid> bids;
  private final String token = UUID.randomUUID().toString();
  private volatile Map<Bid, BitSet> won = Map.of();

  /**
   * @param bids each for another job
   */
  Claim(String nodeId, List<Bid> bids) {
    nodeKey = "job-claim/" + nodeId;
    this.bids = bids;
  }

  /** Whether a job has no partition left to claim. Once true, that stays so. */
  static boolean isAllTaken(long jobId, Catalog catalog) {
    return catalog
        .get(keyOf(jobId))
        .map(Entry::parse)
        .filter(entry -> entry.unclaimed().isEmpty())
        .isPresent();
  }

  private static String keyOf(long jobId) {
    return JOBS + Long.toUnsignedString(jobId);
  }

  /** The partitions that the last amendment takes. */
  BitSet wonBy(Bid bid) {
    return requireNonNull(won.get(bid));
  }

  Catalog.Amendment amend(Catalog catalog) {
    if (catalog.get(nodeKey).equals(Optional.of(token))) {
      return catalog.put(nodeKey, token); // The last try counted, and only its answer was lost.
    }
    Map<String, String> puts = new HashMap<>();
    won = bids.stream().collect(toMap(bid -> bid, bid -> take(bid, catalog, puts)));
    List<String> removals = oldestBeyondLimit(catalog, puts.keySet());
    if (!puts.isEmpty()) {
      puts.put(nodeKey, token);
    }
    return new Catalog.Amendment(catalog.revision(), puts, removals);
  }

  private static BitSet take(Bid bid, Catalog catalog, Map<String, String> puts) {
    String jobKey = keyOf(bid.jobId());
    Optional<Entry> known = catalog.get(jobKey).map(Entry::parse);
    boolean begins = bid.mayBegin() && known.isEmpty();
    Entry entry =
        known.orElseGet(
            () -> new Entry(catalog.revision(), begins ? Partitions.all() : new BitSet()));
    BitSet taken = (BitSet) bid.wanted().clone();
    taken.and(entry.unclaimed());
    entry.unclaimed().andNot(taken);
    if (begins || !taken.isEmpty()) {
      puts.put(jobKey, entry.text());
    }
    return taken;
  }

  private static List<String> oldestBeyondLimit(Catalog catalog, Set<String> kept) {
    List<Map.Entry<String, String>> others =
        catalog.under(JOBS).entrySet().stream()
            .filter(job -> !kept.contains(job.getKey()))
            .toList();
    return others.stream()
        .sorted(comparingInt(job -> Entry.parse(job.getValue()).revision()))
        .limit(Math.max(0, others.size() + kept.size() - MOST_JOBS))
        .map(Map.Entry::getKey)
        .toList();
  }
}
