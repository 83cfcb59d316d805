package dev.ramjet.server.config;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/**
 * One table of the file. A bad value is reported with its line and key and then reads as absent, so
 * that reading goes on to the next problem.
 */
final class Section {
  private static final TomlTable EMPTY = Toml.parse("");

  private final TomlTable table;
  private final String name;
  private final int line;
  private final Problems problems;

  private Section(TomlTable table, String name, int line, Problems problems) {
    this.table = table;
    this.name = name;
    this.line = line;
    this.problems = problems;
  }

  static Section top(TomlTable table, Problems problems) {
    return new Section(table, "", 1, problems).checkKeys(TableKind.TOP);
  }

  /** A table that sets nothing, so that every default applies. */
  Section blank() {
    return new Section(EMPTY, name, line, problems);
  }

  boolean has(String key) {
    return table.contains(List.of(key));
  }

  void require(String key, String cure) {
    if (!has(key)) {
      reject(key, "this key is missing; " + cure);
    }
  }

  /** Reads a value with a parser that may throw {@link BadValueException}. */
  <T> Optional<T> get(String key, Function<Object, T> parser) {
    try {
      return Optional.ofNullable(table.get(List.of(key))).map(parser);
    } catch (BadValueException e) {
      reject(key, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  /** The table under a key, which is empty if the file leaves it out. */
  Section table(String key, TableKind kind) {
    return child(key, "[" + nameOf(key) + "]").checkKeys(kind);
  }

  /** The tables {@code [key.NAME]} by name, in the file's order. */
  Map<String, Section> namedTables(String key, TableKind kind) {
    String form = "[" + nameOf(key) + ".NAME]";
    Section parent = child(key, form);
    var tables = new LinkedHashMap<String, Section>();
    for (String tableName : parent.table.keySet()) {
      tables.put(tableName, parent.child(tableName, form).checkKeys(kind));
    }
    return tables;
  }

  /** The tables in the list under a key. */
  List<Section> listedTables(String key, TableKind kind, String example) {
    Function<Object, TomlArray> listOfTables =
        value -> {
          if (value instanceof TomlArray list
              && list.toList().stream().allMatch(TomlTable.class::isInstance)) {
            return list;
          }
          throw new BadValueException("expected a list such as " + example);
        };
    var tables = new ArrayList<Section>();
    get(key, listOfTables)
        .ifPresent(list -> {
          for (int i = 0; i < list.size(); i++) {
            int entryLine = requireNonNull(list.inputPositionOf(i)).line();
            var entry = new Section(list.getTable(i), nameOf(key), entryLine, problems);
            tables.add(entry.checkKeys(kind));
          }
        });
    return tables;
  }

  /** Reports a problem with a key, at the table's own line if the file leaves the key out. */
  void reject(String key, String why) {
    Object value = table.get(List.of(key));
    String setting = nameOf(key);
    if (value instanceof String) {
      setting += " = " + UserText.quote(value);
    } else if (value instanceof Number || value instanceof Boolean) {
      setting += " = " + value;
    }
    problems.add(lineOf(key), setting + ": " + why);
  }

  /** Reports a problem with the table as a whole. */
  void rejectTable(String why) {
    problems.add(line, name + ": " + why);
  }

  private int lineOf(String key) {
    TomlPosition position = table.inputPositionOf(List.of(key));
    return position == null ? line : position.line();
  }

  private Section child(String key, String form) {
    Function<Object, TomlTable> asTable =
        value -> {
          if (value instanceof TomlTable found) {
            return found;
          }
          throw new BadValueException("expected a table, which starts with the line " + form);
        };
    return new Section(get(key, asTable).orElse(EMPTY), nameOf(key), lineOf(key), problems);
  }

  private Section checkKeys(TableKind kind) {
    for (String key : table.keySet()) {
      if (!kind.keys().contains(key)) {
        problems.add(lineOf(key), nameOf(key) + ": " + kind.adviceOn(key));
      }
    }
    return this;
  }

  private String nameOf(String key) {
    return (name.isEmpty() ? "" : name + ".") + Toml.joinKeyPath(List.of(key));
  }
}
