package dev.ramjet.cluster.map;

import dev.ramjet.storage.log.ShardLog;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A node as the cluster knows it.
 *
 * @param profile of its latest run
 * @param admittedAt the version of the map that admitted that run
 * @param voterId its name in the Raft group; null if it is no voter, or must become a new one
 */
public record Member(
    Profile profile, int admittedAt, @Nullable String voterId, Health health, Role role) {
  /** What the cluster has observed. */
  public enum Health {
    UP,
    /** It hands its partitions over. */
    STOPPING,
    DOWN,
    /** It has been down for so long that its copies are rebuilt elsewhere. */
    ABSENT;

    public boolean isRunning() {
      return this == UP || this == STOPPING;
    }
  }

  /** What the operator wants. */
  public enum Role {
    ACTIVE,
    /** It stays a member, and holds no copies. */
    DRAINED,
    /** It is removed once its copies are elsewhere. */
    LEAVING,
    /** It is remembered so that it does not come back unasked. */
    REMOVED
  }

  public String id() {
    return profile.id();
  }

  /** Which of its shards owns a partition. */
  public int shardOf(int partition) {
    return ShardLog.ownerOf(partition, profile.shardCount());
  }

  public boolean isUp() {
    return health == Health.UP;
  }

  public boolean isRunning() {
    return health.isRunning();
  }

  /** Such as "up", or "down and leaving". */
  public static String describe(Health health, Role role) {
    return (role == Role.ACTIVE
            ? health.name()
            : role == Role.REMOVED ? role.name() : health + " and " + role)
        .toLowerCase(Locale.ROOT);
  }

  public Member with(Health newHealth) {
    return new Member(profile, admittedAt, voterId, newHealth, role);
  }

  public Member with(Role newRole) {
    return new Member(profile, admittedAt, voterId, health, newRole);
  }
}
