package dev.ramjet.cluster.control;

import dev.ramjet.cluster.map.Assignment;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.NamespaceMap;
import dev.ramjet.cluster.map.NamespaceRules;
import dev.ramjet.cluster.map.Profile;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries operators' orders out on a draft, unless they would lose what nobody agreed to lose. */
final class Orders {
  private final Draft draft;
  private final Consumer<Profile> admitDespiteLoss;
  private final Map<String, Profile> knocking;

  /**
   * @param knocking the new runs of members that wait to be admitted, by id
   * @param admitDespiteLoss admits one
   */
  Orders(Draft draft, Map<String, Profile> knocking, Consumer<Profile> admitDespiteLoss) {
    this.draft = draft;
    this.knocking = knocking;
    this.admitDespiteLoss = admitDespiteLoss;
  }

  /** Returns why it is refused, or null. */
  @Nullable String carryOut(Order order) {
    if (order.amendment() != null) {
      return draft.amend(order.amendment()) ? null : "the catalog has changed meanwhile";
    }
    if (order.kind() == Order.Kind.REVIVE) {
      return revive(order.acceptedLosses());
    }
    Member member = draft.map().members().get(order.node());
    if (member != null
        && member.role() == Member.Role.REMOVED
        && order.kind() == Order.Kind.REMOVE) {
      return null;
    }
    if (member == null || member.role() == Member.Role.REMOVED) {
      return describeUnknown(order.node());
    }
    if (order.kind() == Order.Kind.RESUME) {
      draft.put(member.with(Member.Role.ACTIVE));
      return null;
    }
    boolean removes = order.kind() == Order.Kind.REMOVE;
    boolean acceptsLoss = removes && order.acceptedLosses().contains(member.id());
    Optional<String> refusal =
        tooFewNodesWithout(member)
            .or(() -> removes ? noQuorumWithout(member) : Optional.empty())
            .or(() ->
                acceptsLoss
                    ? unnamedLosses(
                        order.acceptedLosses(),
                        partition -> partition.inSync().equals(List.of(member.id())))
                    : lastCopiesOn(member));
    if (refusal.isEmpty()) {
      draft.put(member.with(removes ? Member.Role.LEAVING : Member.Role.DRAINED));
      restartWithout(acceptsLoss ? List.of(member.id()) : List.of(), false);
    }
    return refusal.orElse(null);
  }

  private Optional<String> tooFewNodesWithout(Member member) {
    for (Profile.Store store : member.profile().stores()) {
      NamespaceRules rules = store.rules();
      long left =
          othersThan(member)
              .filter(other ->
                  other.isUp()
                      && other.role() == Member.Role.ACTIVE
                      && other.profile().store(rules.name()).isPresent())
              .count();
      if (left < rules.copies()) {
        return Optional.of(
            "namespace %s has %d copies, and without %s only %d running nodes could hold them; start or add a node first"
                .formatted(rules.name(), rules.copies(), member.id(), left));
      }
    }
    return Optional.empty();
  }

  private Optional<String> noQuorumWithout(Member member) {
    List<Member> voters =
        othersThan(member)
            .filter(other -> other.voterId() != null && other.role() != Member.Role.LEAVING)
            .toList();
    long running = voters.stream().filter(Member::isUp).count();
    return member.voterId() == null || 2 * running > voters.size()
        ? Optional.empty()
        : Optional.of(
            "%s is a voter, and without it only %d of %d voters would be running; start or add a seed first"
                .formatted(member.id(), running, voters.size()));
  }

  private Stream<Member> othersThan(Member member) {
    return draft.map().current().stream().filter(other -> !other.id().equals(member.id()));
  }

  private Optional<String> lastCopiesOn(Member member) {
    int count = countOrphans(partition -> partition.inSync().contains(member.id()));
    return count == 0
        ? Optional.empty()
        : Optional.of(
            "%s is down and holds the last current copy of %d partitions; start it, or give their latest writes up with --accept-loss %s"
                .formatted(member.id(), count, member.id()));
  }

  private boolean isOrphan(Assignment partition) {
    return partition.inSync().stream().noneMatch(id -> draft.member(id).isRunning());
  }

  private int countOrphans(Predicate<Assignment> which) {
    return draft.namespaces().stream()
        .mapToInt(
            namespace -> namespace.count(partition -> isOrphan(partition) && which.test(partition)))
        .sum();
  }

  private @Nullable String revive(List<String> acceptedLosses) {
    Optional<String> refusal =
        acceptedLosses.stream()
            .filter(id -> !draft.map().members().containsKey(id))
            .findFirst()
            .map(this::describeUnknown)
            .or(() ->
                unnamedLosses(
                    acceptedLosses,
                    partition ->
                        acceptedLosses.isEmpty()
                            || !Collections.disjoint(acceptedLosses, partition.inSync())));
    if (refusal.isEmpty()) {
      restartWithout(acceptedLosses, true);
    }
    return refusal.orElse(null);
  }

  /**
   * An order is repeated until it changes nothing, so this must say the same before and after it.
   */
  private Optional<String> unnamedLosses(List<String> named, Predicate<Assignment> isConcerned) {
    NavigableSet<String> holders = new TreeSet<>();
    for (NamespaceMap namespace : draft.namespaces()) {
      namespace
          .resultsOf(partition ->
              isOrphan(partition) && isConcerned.test(partition)
                  ? bestCopiesOutOfReach(partition)
                  : List.<String>of())
          .forEach(holders::addAll);
    }
    String names = String.join(",", holders);
    return named.containsAll(holders)
        ? Optional.empty()
        : Optional.of(
            "the best copies of %d partitions are on %s; bring those back, or give up what only they hold with --accept-loss %s"
                .formatted(countOrphans(isConcerned), names, names));
  }

  /**
   * A restart overrules every other copy, also a stale one that is down and better than the heir's.
   */
  private List<String> bestCopiesOutOfReach(Assignment partition) {
    return Stream.concat(
            partition.inSync().stream(),
            partition.stale().stream().takeWhile(id -> !draft.member(id).isUp()))
        .toList();
  }

  private String describeUnknown(String id) {
    return "there is no node "
        + id
        + "; the nodes are "
        + String.join(", ", draft.map().current().stream().map(Member::id).toList());
  }

  /**
   * The best that is left is a stale copy, then an old copy of the lost member's devices, then
   * whatever a target still has.
   */
  private void restartWithout(List<String> lost, boolean mayReturn) {
    for (NamespaceMap namespace : draft.namespaces()) {
      draft.reassign(
          namespace,
          partition ->
              !isOrphan(partition) || !lost.containsAll(partition.inSync())
                  ? partition
                  : Stream.of(
                          partition.stale().stream().filter(id -> draft.member(id).isUp()),
                          partition.inSync().stream()
                              .filter(id -> mayReturn && hasSameDevices(id, namespace)),
                          Stream.concat(
                                  partition.target().stream(),
                                  namespace.placedOn().stream().map(NamespaceMap.Site::id))
                              .filter(id -> draft.member(id).isUp()),
                          partition.inSync().stream()
                              .filter(id -> mayReturn && knocking.containsKey(id)))
                      .flatMap(Function.identity())
                      .filter(id ->
                          knocking
                              .getOrDefault(id, draft.member(id).profile())
                              .store(namespace.rules().name())
                              .isPresent())
                      .findFirst()
                      .map(heir -> partition.restartingOn(draft.version(), heir))
                      .orElse(partition));
    }
    if (mayReturn) {
      lost.stream()
          .distinct()
          .map(knocking::get)
          .filter(node -> node != null && canLeadAllLeftToIt(node))
          .forEach(admitDespiteLoss);
    }
  }

  private boolean hasSameDevices(String id, NamespaceMap namespace) {
    Function<Profile, Optional<Long>> devices =
        node -> node.store(namespace.rules().name()).map(Profile.Store::id);
    return Optional.ofNullable(knocking.get(id))
        .map(devices)
        .filter(devices.apply(draft.member(id).profile())::equals)
        .isPresent();
  }

  private boolean canLeadAllLeftToIt(Profile node) {
    return draft.namespaces().stream()
        .allMatch(namespace ->
            node.store(namespace.rules().name()).isPresent()
                || namespace.count(partition -> partition.inSync().equals(List.of(node.id())))
                    == 0);
  }
}
