package dev.ramjet.client;

import dev.ramjet.protocol.codes.PolicyFlag;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Some write flags that have been checked. */
record WriteFlags(Set<WriteFlag> chosen) {
  static final WriteFlags NONE = new WriteFlags(Set.of());

  WriteFlags plus(List<WriteFlag> allowed, WriteFlag... more) {
    Set<WriteFlag> all = new HashSet<>(chosen);
    for (WriteFlag flag : more) {
      if (!allowed.contains(flag)) {
        throw new IllegalArgumentException(flag + " does not apply here; these do: " + allowed);
      }
      all.add(flag);
    }
    return new WriteFlags(Set.copyOf(all));
  }

  boolean has(WriteFlag flag) {
    return chosen.contains(flag);
  }

  /** The flag's bit if it is chosen, else zero. */
  int bit(WriteFlag flag, int bit) {
    return has(flag) ? bit : 0;
  }

  /** The bits that lists, maps, bytes and sketches share. */
  int policy() {
    return bit(WriteFlag.CREATE_ONLY, PolicyFlag.CREATE_ONLY)
        | bit(WriteFlag.UNIQUE, PolicyFlag.UNIQUE)
        | bit(WriteFlag.UPDATE_ONLY, PolicyFlag.UPDATE_ONLY)
        | bit(WriteFlag.BOUNDED, PolicyFlag.BOUNDED)
        | bit(WriteFlag.NO_FAIL, PolicyFlag.NO_FAIL)
        | bit(WriteFlag.PARTIAL, PolicyFlag.PARTIAL);
  }
}
