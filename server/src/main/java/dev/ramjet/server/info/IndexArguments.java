package dev.ramjet.server.info;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.BinName;
import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Workspace;
import dev.ramjet.server.record.ValueFinder;
import dev.ramjet.server.record.ValuePath;
import dev.ramjet.server.secondary.IndexDefinition;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The arguments of an index command, in the spellings of any stock client. */
final class IndexArguments {
  private static final int MAX_NAME_BYTES = 63;
  private static final Set<String> KNOWN =
      Set.of(
          "ns",
          "namespace",
          "set",
          "indexname",
          "indextype",
          "indexdata",
          "bin",
          "type",
          "context",
          "exp",
          "b64",
          "numbins",
          "priority");

  static final Map<String, Integer> TYPES =
      Map.of("numeric", ValueType.INTEGER, "string", ValueType.STRING, "blob", ValueType.BLOB);

  static final Map<String, IndexRange.Source> SOURCES =
      Map.of(
          "default", IndexRange.Source.VALUE,
          "list", IndexRange.Source.LIST_ELEMENTS,
          "mapkeys", IndexRange.Source.MAP_KEYS,
          "mapvalues", IndexRange.Source.MAP_VALUES);

  /** The {@code indextype} of an ordered set. */
  static final String KEY = "key";

  private final Map<String, String> values;

  /** Like every method here, it throws {@link RefusedException} on a mistake. */
  IndexArguments(InfoCommand command) {
    String rest = command.rest().replaceFirst(";$", "");
    String[] path = rest.split("/", 2);
    if (command.name().equals("sindex") && !path[0].contains("=")) {
      values =
          path.length == 1 ? Map.of("ns", path[0]) : Map.of("ns", path[0], "indexname", path[1]);
    } else {
      values =
          rest.isEmpty()
              ? Map.of()
              : new InfoCommand(command.name(), rest)
                  .arguments(KNOWN)
                  .orElseThrow(() -> mistake("an argument is unknown, repeated or has no value"));
    }
  }

  static RefusedException mistake(String reason) {
    return new RefusedException(Refusal.invalid(reason));
  }

  /** Empty if none is named. */
  String namespace() {
    return values.getOrDefault("ns", values.getOrDefault("namespace", ""));
  }

  boolean namesIndex() {
    return values.containsKey("indexname");
  }

  String name() {
    return sized("indexname", values.getOrDefault("indexname", ""), 1, MAX_NAME_BYTES);
  }

  private static String sized(String what, String text, int least, int most) {
    int bytes = text.getBytes(UTF_8).length;
    if (bytes < least || bytes > most) {
      throw mistake("%s must have %d to %d bytes".formatted(what, least, most));
    }
    return text;
  }

  IndexDefinition definition() {
    String source = values.getOrDefault("indextype", "default").toLowerCase(Locale.ROOT);
    boolean ofKeys = source.equals(KEY);
    String set =
        sized("set", values.getOrDefault("set", ""), ofKeys ? 1 : 0, Request.MAX_SET_NAME_BYTES);
    return new IndexDefinition(
        namespace(), name(), new SecureRandom().nextLong(), set, ofKeys ? null : path(source));
  }

  private ValuePath path(String source) {
    if (values.containsKey("exp")) {
      throw new RefusedException(Refusal.unsupported("indexes of expressions"));
    }
    String data =
        values.getOrDefault(
            "indexdata", values.getOrDefault("bin", "") + "," + values.getOrDefault("type", ""));
    int comma = data.lastIndexOf(',');
    String typeName = data.substring(comma + 1).toLowerCase(Locale.ROOT);
    if (typeName.equals("geo2dsphere")) {
      throw new RefusedException(Refusal.unsupported("geospatial indexes"));
    }
    Integer type = TYPES.get(typeName.equals("integer") ? "numeric" : typeName);
    IndexRange.Source from = SOURCES.get(source);
    if (type == null || comma < 0) {
      throw mistake("expected indexdata=BIN,TYPE with a type of numeric, string or blob");
    } else if (from == null) {
      throw mistake("indextype must be default, list, mapkeys, mapvalues or key");
    }
    ValuePath path =
        new ValuePath(
            sized("the bin's name", data.substring(0, comma), 1, BinName.MAX_BYTES),
            context(),
            from,
            type);
    try (Workspace space = new Workspace()) {
      ValueFinder _ = new ValueFinder(space, path);
    }
    return path;
  }

  private String context() {
    try {
      byte[] packed = Base64.getDecoder().decode(values.getOrDefault("context", ""));
      if (packed.length > IndexRange.MAX_CONTEXT_BYTES) {
        throw mistake("context is longer than " + IndexRange.MAX_CONTEXT_BYTES + " bytes");
      }
      return Base64.getEncoder().encodeToString(packed);
    } catch (IllegalArgumentException e) {
      throw mistake("context is not base64");
    }
  }
}
