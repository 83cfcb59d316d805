package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.ValueType;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a secondary index holds, and the way to its queries. It is immutable, and exists in a
 * cluster once {@link Indexes#create} has been given it.
 *
 * <pre>{@code
 * Index<Long> byAge = Index.named("test", "users", "by-age").onBin("age", Long.class);
 * try (Stream<StoredRecord> young = client.scan(byAge.between(18L, 30L).start())) { ... }
 * }</pre>
 *
 * @param <T> the type of its values: one that is stored as an integer, a string or bytes. The index
 *     leaves out values of other types.
 */
public final class Index<T> {
  /** Where the values are. */
  public enum Source {
    /** A bin's value, or one that is nested in it. */
    VALUE("default", IndexRange.Source.VALUE),
    /** A list's items. */
    LIST_ITEMS("list", IndexRange.Source.LIST_ELEMENTS),
    /** A map's keys. */
    MAP_KEYS("mapkeys", IndexRange.Source.MAP_KEYS),
    /** A map's values. */
    MAP_VALUES("mapvalues", IndexRange.Source.MAP_VALUES),
    /** The record's stored key, which makes its set an {@link OrderedSet}. */
    STORED_KEY("key", null);

    private final String word;
    private final IndexRange.@Nullable Source inQuery;

    Source(String word, IndexRange.@Nullable Source inQuery) {
      this.word = word;
      this.inQuery = inQuery;
    }
  }

  private static final int MOST_NAME_BYTES = 63;
  private static final Map<Integer, String> TYPE_WORDS =
      Map.of(ValueType.INTEGER, "numeric", ValueType.STRING, "string", ValueType.BLOB, "blob");

  /** All but the name. The context is in base64, and the type in a node's word. */
  private record Content(Source source, String bin, String context, String type) {
    static final Content KEYS = new Content(Source.STORED_KEY, "", "", "");
  }

  private final String namespace;
  private final String set;
  private final String name;
  private final Content content;

  private Index(String namespace, String set, String name, Content content) {
    this.namespace = namespace;
    this.set = set;
    this.name = name;
    this.content = content;
  }

  /**
   * Begins an index of a set, or of the whole namespace if the set's name is empty.
   *
   * @param name 1 to 63 bytes, and unlike that of any other index in the namespace
   */
  public static Draft named(String namespace, String set, String name) {
    Checks.setName(set);
    return new Draft(
        InfoText.argument("a namespace", namespace),
        InfoText.argument("a set", set),
        checkName(name));
  }

  static String checkName(String name) {
    if (name.isEmpty() || Checks.utf8(name).length > MOST_NAME_BYTES) {
      throw new IllegalArgumentException(
          "an index's name must be 1 to %d bytes, unlike %s"
              .formatted(MOST_NAME_BYTES, Checks.quote(name)));
    }
    return InfoText.argument("an index", name);
  }

  /** An index that has a name, and has yet to be told what it holds. */
  public static final class Draft {
    private final String namespace;
    private final String set;
    private final String name;

    private Draft(String namespace, String set, String name) {
      this.namespace = namespace;
      this.set = set;
      this.name = name;
    }

    /** The value of a bin. */
    public <T> Index<T> onBin(String bin, Class<T> type) {
      return on(Source.VALUE, Target.ofBin(Family.LIST, bin), type);
    }

    /** One value in a list or a map, such as {@code address.byKey("city")}. */
    public <T> Index<T> onElement(Element<?, T> element) {
      return on(Source.VALUE, element.selector.descend(Family.LIST), element.valueType);
    }

    /** Each item of a list. */
    public <T> Index<T> onItems(ListBin<T> list) {
      return on(Source.LIST_ITEMS, list.target, list.valueType);
    }

    /** Each key of a map. */
    public <T> Index<T> onKeys(MapBin<T, ?> map) {
      return on(Source.MAP_KEYS, map.target, map.keyType);
    }

    /** Each value of a map. */
    public <T> Index<T> onValues(MapBin<?, T> map) {
      return on(Source.MAP_VALUES, map.target, map.valueType);
    }

    /** The stored keys, which is how a set is declared an {@link OrderedSet}. */
    public Index<Void> onStoredKey() {
      if (set.isEmpty()) {
        throw new IllegalArgumentException("only a set can be ordered, and not a whole namespace");
      }
      return new Index<>(namespace, set, name, Content.KEYS);
    }

    private <T> Index<T> on(Source source, Target target, Class<T> type) {
      String bin = target.bin();
      if (bin == null) {
        throw new IllegalArgumentException("an index is of a bin, and not of an expression");
      }
      String context =
          target.path().isEmpty()
              ? ""
              : Base64.getEncoder().encodeToString(target.context(false).bytes());
      String word = requireNonNull(TYPE_WORDS.get(JavaTypes.keyTypeOf(type)));
      return new Index<>(
          namespace,
          set,
          name,
          new Content(source, InfoText.argument("a bin", bin), context, word));
    }
  }

  /** The records that have this value. */
  public Query equalTo(T value) {
    return query(value, value);
  }

  /** The records that have an integer from one to another, both included. */
  public Query between(T lowest, T highest) {
    Query query = query(lowest, highest);
    if (!(JavaTypes.toStored(lowest) instanceof Long from
        && JavaTypes.toStored(highest) instanceof Long to)) {
      throw new IllegalArgumentException(
          "only integers have ranges; strings and bytes have equalTo");
    } else if (from > to) {
      throw new IllegalArgumentException(
          "the range from " + from + " to " + to + " ends before it begins");
    }
    return query;
  }

  private Query query(T lowest, T highest) {
    IndexRange.Source source = content.source.inQuery;
    if (source == null) {
      throw new IllegalArgumentException("the index of stored keys is read through an OrderedSet");
    }
    OpaqueValue from = checked(lowest);
    byte[] context = Base64.getDecoder().decode(content.context);
    return new Query(
        namespace,
        set,
        new IndexRange(
            content.bin.getBytes(UTF_8),
            source,
            context,
            from.type(),
            from.bytes(),
            checked(highest).bytes()));
  }

  private OpaqueValue checked(T value) {
    OpaqueValue raw = Values.toRaw(value);
    if (!content.type.equals(TYPE_WORDS.get(raw.type()))) {
      throw new IllegalArgumentException(
          "index %s holds the type %s, and so never %s"
              .formatted(Checks.quote(name), type(), Values.show(value)));
    }
    return raw;
  }

  /** The namespace that has it. */
  public String namespace() {
    return namespace;
  }

  /** The set whose records it holds, or the empty string for all. */
  public String set() {
    return set;
  }

  /** Its name. */
  public String name() {
    return name;
  }

  /** Where its values are. */
  public Source source() {
    return content.source;
  }

  /** The bin that has its values; empty for stored keys. */
  public String bin() {
    return content.bin;
  }

  /** For people, the steps from the bin to a nested value, such as {@code key="city"}. */
  public List<String> path() {
    return Selector.describePath(Base64.getDecoder().decode(content.context));
  }

  /**
   * {@code integer}, {@code string} or {@code bytes}; empty for stored keys. An index that
   * Aerospike lists may have another.
   */
  public String type() {
    return switch (content.type) {
      case "numeric" -> "integer";
      case "blob" -> "bytes";
      default -> content.type;
    };
  }

  /** The same index in another namespace. */
  public Index<T> inNamespace(String other) {
    return new Index<>(InfoText.argument("a namespace", other), set, name, content);
  }

  /** Its definition as one line of text, in the form in which a node lists it. */
  public String save() {
    return "ns=%s:indexname=%s:set=%s:bin=%s:type=%s:indextype=%s:context=%s"
        .formatted(
            InfoText.escape(namespace),
            InfoText.escape(name),
            InfoText.escape(set),
            InfoText.escape(content.bin),
            content.type,
            content.source.word,
            content.context);
  }

  /** The index that was saved as this text. */
  public static Index<Object> restore(String saved) {
    Map<String, String> pairs = InfoText.pairs(saved);
    Source source =
        Stream.of(Source.values())
            .filter(each -> each.word.equalsIgnoreCase(pairs.get("indextype")))
            .findAny()
            .orElseThrow(() ->
                new IllegalArgumentException(
                    Checks.quote(saved) + " is not an index's definition"));
    Content content =
        source == Source.STORED_KEY
            ? Content.KEYS
            : new Content(
                source,
                InfoText.unescape(pairs.getOrDefault("bin", "")),
                InfoText.name(pairs, "context"),
                InfoText.name(pairs, "exp").isEmpty()
                    ? InfoText.name(pairs, "type")
                    : "expression");
    return new Index<>(
        InfoText.unescape(pairs.getOrDefault("ns", "")),
        InfoText.name(pairs, "set"),
        InfoText.unescape(pairs.getOrDefault("indexname", "")),
        content);
  }

  String createCommand() {
    return Stream.of(
            "sindex-create:ns=" + namespace,
            set.isEmpty() ? "" : "set=" + set,
            "indexname=" + name,
            content.context.isEmpty() ? "" : "context=" + content.context,
            "indextype=" + content.source.word,
            content.source == Source.STORED_KEY
                ? ""
                : "indexdata=" + content.bin + "," + content.type)
        .filter(part -> !part.isEmpty())
        .map(part -> InfoText.argument("a part of an index", part))
        .collect(Collectors.joining(";"));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Index<?> index && save().equals(index.save());
  }

  @Override
  public int hashCode() {
    return save().hashCode();
  }

  @Override
  public String toString() {
    return describe(namespace, name);
  }

  static String describe(String namespace, String name) {
    return "index " + Checks.quote(name) + " of " + Checks.printable(namespace);
  }
}
