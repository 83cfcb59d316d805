package dev.ramjet.server.info;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ramjet.cluster.map.Catalog;
import dev.ramjet.protocol.Info;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.membership.CatalogException;
import dev.ramjet.server.membership.Membership;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.monitor.Totals;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.namespace.Namespaces;
import dev.ramjet.server.record.ValuePath;
import dev.ramjet.server.secondary.IndexDefinition;
import dev.ramjet.server.secondary.IndexFigures;
import dev.ramjet.server.shard.Shards;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code sindex} commands, which define indexes in the catalog and say how they stand here. */
record IndexCommands(Namespaces namespaces, Shards shards, Membership membership) {
  private static final Logger LOG = LoggerFactory.getLogger(IndexCommands.class);
  private static final int MOST_INDEXES = 256;

  CompletableFuture<String> run(InfoCommand command, BiPredicate<String, String> visible) {
    Predicate<IndexDefinition> shown = index -> visible.test(index.namespace(), index.set());
    return completedFuture(command)
        .thenCompose(_ -> run(command.name(), new IndexArguments(command), shown))
        .exceptionally(IndexCommands::errorOf);
  }

  private CompletableFuture<String> run(
      String name, IndexArguments arguments, Predicate<IndexDefinition> shown) {
    if (name.equals("sindex-list") || (name.equals("sindex") && !arguments.namesIndex())) {
      return list(arguments.namespace(), shown);
    }
    Namespace namespace =
        namespaces
            .named(arguments.namespace())
            .orElseThrow(() -> IndexArguments.mistake("no such namespace"));
    Optional<IndexDefinition> known =
        IndexDefinition.named(membership.map().catalog(), arguments.namespace(), arguments.name())
            .filter(shown);
    return switch (name) {
      case "sindex-create" -> create(arguments.definition());
      case "sindex-delete" -> delete(arguments.namespace(), arguments.name());
      case "sindex-exists" -> completedFuture(String.valueOf(known.isPresent()));
      default ->
          known
              .map(index -> describe(namespace, index))
              .orElse(completedFuture(Info.error(ResultCode.INDEX_NOT_FOUND, "no index")));
    };
  }

  private static String errorOf(Throwable failure) {
    return switch (failure.getCause()) {
      case RefusedException e -> Info.error(e.refusal().code(), e.refusal().reason());
      case CatalogException e -> Info.error(ResultCode.TIMEOUT, String.valueOf(e.getMessage()));
      case null, default -> throw new CompletionException(failure);
    };
  }

  private CompletableFuture<String> create(IndexDefinition wanted) {
    return amend("creating", wanted.namespace(), wanted.name(), catalog -> add(wanted, catalog));
  }

  private static Catalog.Amendment add(IndexDefinition wanted, Catalog catalog) {
    IndexDefinition index =
        IndexDefinition.named(catalog, wanted.namespace(), wanted.name()).orElse(wanted);
    if (!index.set().equals(wanted.set()) || !Objects.equals(index.path(), wanted.path())) {
      throw new RefusedException(
          new Refusal(ResultCode.INDEX_EXISTS, "another index has that name; drop it first"));
    } else if (index.equals(wanted)
        && IndexDefinition.allOf(catalog, wanted.namespace()).size() >= MOST_INDEXES) {
      throw new RefusedException(
          new Refusal(
              ResultCode.TOO_MANY_INDEXES,
              "a namespace has at most " + MOST_INDEXES + " indexes; drop one"));
    }
    return index.addTo(catalog);
  }

  private CompletableFuture<String> delete(String namespace, String name) {
    return amend(
        "dropping", namespace, name, all -> all.remove(IndexDefinition.keyOf(namespace, name)));
  }

  private CompletableFuture<String> amend(
      String doing, String namespace, String name, Function<Catalog, Catalog.Amendment> decide) {
    return membership
        .amend(decide)
        .thenApply(_ -> {
          LOG.info("namespace {}: {} index {}", namespace, doing, InfoCommand.escape(name));
          return "ok";
        });
  }

  /** Clients wait for {@code load_pct=100}, and need something after it. */
  private CompletableFuture<String> describe(Namespace namespace, IndexDefinition index) {
    return measure(namespace, index)
        .thenCombine(
            Totals.gather(namespace, shards),
            (figures, totals) -> {
              long records =
                  totals.recordsBySet().entrySet().stream()
                      .filter(set -> index.serves(set.getKey().toString(), index.path()))
                      .mapToLong(Map.Entry::getValue)
                      .sum();
              long percent = Math.min(99, 100 * figures.recordsRead() / Math.max(1, records));
              return "entries=%s;used_bytes=%s;load_pct=%s;state=%s"
                  .formatted(
                      figures.entries(),
                      figures.bytes(),
                      figures.isReady() ? 100 : percent,
                      stateOf(figures));
            });
  }

  private CompletableFuture<IndexFigures> measure(Namespace namespace, IndexDefinition index) {
    return shards
        .<IndexFigures>gather((shard, done) -> namespace.indexesOn(shard).measure(index, done))
        .thenApply(each -> each.stream().reduce(IndexFigures::plus).orElseThrow());
  }

  private static String stateOf(IndexFigures figures) {
    return figures.isReady() ? "RW" : "WO";
  }

  private CompletableFuture<String> list(String only, Predicate<IndexDefinition> shown) {
    List<CompletableFuture<String>> lines = new ArrayList<>();
    for (Namespace namespace : namespaces.all()) {
      String name = namespace.config().name();
      if (only.isEmpty() || only.equals(name)) {
        for (IndexDefinition index : IndexDefinition.allOf(membership.map().catalog(), name)) {
          if (shown.test(index)) {
            lines.add(measure(namespace, index).thenApply(figures -> lineOf(index, figures)));
          }
        }
      }
    }
    return Shards.all(lines).thenApply(all -> String.join(";", all));
  }

  private static String lineOf(IndexDefinition index, IndexFigures figures) {
    ValuePath path = index.path();
    return "ns=%s:indexname=%s:set=%s:bin=%s:type=%s:indextype=%s:context=%s:state=%s"
        .formatted(
            index.namespace(),
            InfoCommand.escape(index.name()),
            setOf(index),
            path == null ? "null" : InfoCommand.escape(path.bin()),
            path == null ? IndexArguments.KEY : nameIn(IndexArguments.TYPES, path.type()),
            path == null ? IndexArguments.KEY : nameIn(IndexArguments.SOURCES, path.source()),
            path == null || path.context().isEmpty() ? "null" : path.context(),
            stateOf(figures));
  }

  /** A set that is called what stands for none has its first letter escaped. */
  private static String setOf(IndexDefinition index) {
    String set = index.set();
    return set.equalsIgnoreCase("null")
        ? "%%%X%s".formatted((int) set.charAt(0), set.substring(1))
        : set.isEmpty() ? "null" : InfoCommand.escape(set);
  }

  private static <T> String nameIn(Map<String, T> names, T value) {
    return names.keySet().stream()
        .filter(name -> value.equals(names.get(name)))
        .findAny()
        .orElseThrow();
  }
}
