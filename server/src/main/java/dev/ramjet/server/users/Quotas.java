package dev.ramjet.server.users;

import java.util.List;
import java.util.function.ToLongFunction;

/** One user's quotas on one node. */
record Quotas(Quota reads, Quota writes) {
  static final Quotas NONE = new Quotas(new Quota(0), new Quota(0));

  /** The highest that the roles set. One that stays as it is keeps its count. */
  Quotas under(List<Role> roles) {
    return new Quotas(
        highest(reads, roles, Role::readQuota), highest(writes, roles, Role::writeQuota));
  }

  private static Quota highest(Quota old, List<Role> roles, ToLongFunction<Role> quotaOf) {
    long perSecond = roles.stream().mapToLong(quotaOf).max().orElse(0);
    return perSecond == old.perSecond() ? old : new Quota(perSecond);
  }
}
