package dev.ramjet.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One thing that a role may do. As text it is {@code read}, {@code read:NAMESPACE} or {@code
 * read:NAMESPACE:SET}.
 *
 * @param namespace empty for all
 * @param set empty for all, and for the records that are in none
 */
public record Privilege(Kind kind, String namespace, String set) {
  /** Each is also the name of a built-in role. */
  public enum Kind {
    USER_ADMIN(0),
    SYS_ADMIN(1),
    DATA_ADMIN(2),
    UDF_ADMIN(3),
    SINDEX_ADMIN(4),
    READ(10),
    READ_WRITE(11),
    READ_WRITE_UDF(12),
    WRITE(13),
    TRUNCATE(14);

    final int code;

    Kind(int code) {
      this.code = code;
    }

    boolean hasScope() {
      return code >= READ.code;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public Privilege {
    if (!kind.hasScope() && !namespace.isEmpty()) {
      throw new IllegalArgumentException(kind + " is for the whole cluster, and has no namespace");
    }
    if (namespace.isEmpty() && !set.isEmpty()) {
      throw new IllegalArgumentException("a set needs its namespace");
    }
    if (Math.max(namespace.getBytes(UTF_8).length, set.getBytes(UTF_8).length)
        > Request.MAX_SET_NAME_BYTES) {
      throw new IllegalArgumentException("no namespace or set has so long a name");
    }
  }

  public static Privilege everywhere(Kind kind) {
    return new Privilege(kind, "", "");
  }

  /** An empty name is refused, since a script's unset variable would grant too much. */
  public static Privilege parse(String text) {
    List<String> parts = List.of(text.split(":", 3));
    Optional<Kind> kind =
        Stream.of(Kind.values())
            .filter(each -> each.toString().equalsIgnoreCase(parts.get(0)))
            .findAny();
    if (kind.isEmpty() || parts.contains("")) {
      throw new IllegalArgumentException(
          "expected KIND, KIND:NAMESPACE or KIND:NAMESPACE:SET, with a kind out of "
              + List.of(Kind.values()));
    }
    return new Privilege(
        kind.get(), parts.size() > 1 ? parts.get(1) : "", parts.size() > 2 ? parts.get(2) : "");
  }

  @Override
  public String toString() {
    return kind + (namespace.isEmpty() ? "" : ":" + namespace) + (set.isEmpty() ? "" : ":" + set);
  }
}
