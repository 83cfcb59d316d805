package dev.ramjet.server.users;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.ramjet.cluster.map.Catalog;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The users and roles of one revision of the catalog, each read when it is first needed. Any thread
 * may use it.
 */
final class Directory {
  static final String USERS = "user/";
  static final String ROLES = "role/";

  private static final String VERSION_KEY = "version";
  private static final int FORMAT_VERSION = 1;

  /** Loaded only by a node that has users. */
  private static final class Json {
    static final Gson GSON = new Gson();
  }

  private final Catalog catalog;
  private final Map<String, Rights> rightsByUser = new ConcurrentHashMap<>();

  /** By user. They outlast a revision, or any change would give every user a fresh second. */
  private final Map<String, Quotas> quotas;

  Directory(Catalog catalog) {
    this(catalog, new ConcurrentHashMap<>());
  }

  private Directory(Catalog catalog, Map<String, Quotas> quotas) {
    this.catalog = catalog;
    this.quotas = quotas;
  }

  Directory followedBy(Catalog next) {
    quotas.keySet().removeIf(name -> next.get(USERS + name).isEmpty());
    return new Directory(next, quotas);
  }

  Catalog catalog() {
    return catalog;
  }

  boolean hasUsers() {
    return !catalog.under(USERS).isEmpty();
  }

  List<String> userNames() {
    return namesUnder(USERS).toList();
  }

  List<String> roleNames() {
    return Stream.concat(Role.BUILT_IN.keySet().stream().sorted(), namesUnder(ROLES)).toList();
  }

  private Stream<String> namesUnder(String prefix) {
    return catalog.under(prefix).keySet().stream().map(key -> key.substring(prefix.length()));
  }

  Optional<User> user(String name) {
    return entry(USERS + name, User.class);
  }

  Optional<Role> role(String name) {
    return Optional.ofNullable(Role.BUILT_IN.get(name)).or(() -> entry(ROLES + name, Role.class));
  }

  /** One in a later format counts as absent, which grants nothing. */
  private <T> Optional<T> entry(String key, Class<T> type) {
    return catalog
        .get(key)
        .map(text -> Json.GSON.fromJson(text, JsonObject.class))
        .filter(json -> json.get(VERSION_KEY).getAsInt() == FORMAT_VERSION)
        .map(json -> Json.GSON.fromJson(json, type));
  }

  static String encode(Record userOrRole) {
    JsonObject json = Json.GSON.toJsonTree(userOrRole).getAsJsonObject();
    json.addProperty(VERSION_KEY, FORMAT_VERSION);
    return json.toString();
  }

  Optional<Rights> rightsOf(String name) {
    return Optional.ofNullable(
        rightsByUser.computeIfAbsent(
            name, _ -> user(name).map(user -> rightsOf(name, user)).orElse(null)));
  }

  private Rights rightsOf(String name, User user) {
    List<Role> roles = user.roles().stream().flatMap(role -> role(role).stream()).toList();
    return new Rights(
        user,
        roles,
        quotas.compute(
            name, (_, old) -> Objects.requireNonNullElse(old, Quotas.NONE).under(roles)));
  }
}
