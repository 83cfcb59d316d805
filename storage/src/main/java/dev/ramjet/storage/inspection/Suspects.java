package dev.ramjet.storage.inspection;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import dev.ramjet.storage.format.Summary;
import dev.ramjet.storage.format.Superblock;
import dev.ramjet.storage.index.SetName;
import dev.ramjet.storage.inspection.Report.Finding;
import dev.ramjet.storage.log.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The versions that cannot be read, and whether each still matters. There is no index to ask, so
 * every label of the log is weighed against them: one is obsolete if its key has a later version or
 * a later truncation covers it.
 */
final class Suspects {
  enum Harm {
    BAD_CHECKSUM("fails its checksum"),
    BAD_EXTENT("has an extent that fails its checksum"),
    LOST_EARLIER("was found damaged before"),
    DICTIONARY_GONE("has lost its compression dictionary"),
    /** It is what becomes of every large record that is replaced. */
    EXTENT_GONE("has lost an extent");

    private final String words;

    Harm(String words) {
      this.words = words;
    }

    boolean isDamage() {
      return this != EXTENT_GONE;
    }

    /** Whether it shows that a device has lost bytes which are still on it. */
    private boolean isNews() {
      return this == BAD_CHECKSUM || this == BAD_EXTENT;
    }
  }

  private record Place(long use, int offset) {}

  private record Key(long first, long second, int third) {
    static Key of(Digest digest) {
      return new Key(digest.first(), digest.second(), digest.third());
    }
  }

  private record Scope(int partition, int incarnation, @Nullable SetName set) {}

  private record Suspect(
      Segment segment,
      int offset,
      Harm harm,
      Digest digest,
      SetName set,
      Stamp stamp,
      int incarnation,
      boolean deletes,
      boolean expired) {}

  private final int partitionCount;
  private final long timeSeconds;
  private final Map<Place, Suspect> byPlace = new LinkedHashMap<>();
  private final Map<Key, List<Suspect>> byKey = new HashMap<>();
  private final Set<Place> replaced = new HashSet<>();
  private final Map<Scope, Stamp> truncations = new HashMap<>();
  private final Map<Integer, Integer> incarnations = new HashMap<>();
  private long damageCount;

  Suspects(Superblock superblock) {
    partitionCount = superblock.identity().partitionCount();
    timeSeconds = superblock.state().timeSeconds();
  }

  void add(Segment segment, Summary entry, Harm harm) {
    Label label = entry.label();
    Suspect suspect =
        new Suspect(
            segment,
            entry.offset(),
            harm,
            new Digest().set(label.digest()),
            SetName.copyOf(label.set()),
            label.stamp(),
            label.incarnation(),
            label.kind().deletes(),
            label.isExpiredAt(timeSeconds));
    byPlace.put(placeOf(suspect), suspect);
    byKey.computeIfAbsent(Key.of(suspect.digest()), _ -> new ArrayList<>()).add(suspect);
    damageCount += harm.isDamage() ? 1 : 0;
  }

  private static Place placeOf(Suspect suspect) {
    return new Place(suspect.segment().use(), suspect.offset());
  }

  boolean isEmpty() {
    return byPlace.isEmpty();
  }

  long damageCount() {
    return damageCount;
  }

  /** Takes each entry of the log, once all suspects have been added. */
  void weigh(Segment segment, Summary entry) {
    Label label = entry.label();
    int partition = label.digest().partition(partitionCount);
    incarnations.merge(
        partition, label.incarnation(), (one, other) -> (short) (other - one) > 0 ? other : one);
    if (label.kind() == RecordKind.TRUNCATION) {
      SetName set = label.has(Label.ALL_SETS) ? null : SetName.copyOf(label.set());
      truncations.merge(
          new Scope(partition, label.incarnation(), set), label.stamp(), Stamp::later);
      return;
    }
    for (Suspect suspect : byKey.getOrDefault(Key.of(label.digest()), List.of())) {
      int order = label.stamp().compareTo(suspect.stamp());
      // The cleaner's copy keeps the stamp.
      boolean isLaterCopy =
          order == 0
              && segment.use() >= suspect.segment().use()
              && !byPlace.containsKey(new Place(segment.use(), entry.offset()));
      if (label.incarnation() == suspect.incarnation() && (order > 0 || isLaterCopy)) {
        replaced.add(placeOf(suspect));
      }
    }
  }

  List<Finding> findings() {
    return byPlace.values().stream()
        .filter(suspect -> suspect.harm().isNews() || isCurrent(suspect))
        .map(this::describe)
        .toList();
  }

  private boolean isCurrent(Suspect suspect) {
    int partition = suspect.digest().partition(partitionCount);
    return !suspect.deletes()
        && !suspect.expired()
        && !replaced.contains(placeOf(suspect))
        && incarnations.getOrDefault(partition, suspect.incarnation()) == suspect.incarnation()
        && !isTruncated(suspect, new Scope(partition, suspect.incarnation(), null))
        && !isTruncated(suspect, new Scope(partition, suspect.incarnation(), suspect.set()));
  }

  private boolean isTruncated(Suspect suspect, Scope scope) {
    return truncations.getOrDefault(scope, Stamp.NONE).isAfter(suspect.stamp());
  }

  private Finding describe(Suspect suspect) {
    boolean isCurrent = isCurrent(suspect);
    String subject =
        suspect.deletes()
            ? "a delete, which still holds,"
            : isCurrent ? "the record" : "an old version";
    return new Finding(
        isCurrent,
        suspect.segment().device().name(),
        suspect.segment().position() + suspect.offset(),
        suspect.set().toString(),
        suspect.digest().toString(),
        subject + " " + suspect.harm().words);
  }
}
