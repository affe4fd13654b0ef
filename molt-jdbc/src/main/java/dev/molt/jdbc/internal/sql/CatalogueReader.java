package dev.molt.jdbc.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Reads a database's catalogue with its dialect's queries. Their rows have these kinds:
 *
 * <ul>
 *   <li>{@code table}; {@code remote}, whose rows lie elsewhere; {@code view}, with its text
 *   <li>{@code column}, with its type, its length and whether the database sets it
 *   <li>{@code index}, with one column, its position and whether the index is unique
 *   <li>{@code parent}, with the table that it inherits from and whether it is a partition
 *   <li>{@code cascade}, with the child, the column whose update cascades and whether a delete does
 *   <li>{@code trigger}, {@code policy} and {@code routine}, with their texts where those are known
 *   <li>{@code blind}, for a table whose triggers this user cannot see
 * </ul>
 */
public final class CatalogueReader {
  private static final int TIMEOUT_SECONDS = 5;

  private record Row(
      String kind,
      String schema,
      String table,
      String name,
      String detail,
      long number,
      boolean flag) {
    /** Tells one table from the others that are taken for the same. */
    String member() {
      return schema + '.' + table;
    }
  }

  private final List<Row> rows;
  private final Map<String, String> parents = new HashMap<>();
  private final Map<String, Table> tables = new HashMap<>();

  private CatalogueReader(List<Row> rows) {
    this.rows = rows;
  }

  /** Takes what finds the catalogue of a fingerprint, which spares building an unchanged one. */
  public static Catalogue read(Connection connection, Dialect dialect, Map<Long, Catalogue> known)
      throws SQLException {
    List<Row> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      for (String query : queries(dialect)) {
        try (ResultSet found = statement.executeQuery(query)) {
          while (found.next()) {
            rows.add(
                new Row(
                    found.getString(1),
                    name(found, 2),
                    name(found, 3),
                    name(found, 4),
                    requireNonNullElse(found.getString(5), ""),
                    found.getLong(6),
                    found.getBoolean(7)));
          }
        }
      }
    }
    List<Row> sorted =
        rows.stream().distinct().sorted(Comparator.comparing(Row::toString)).toList();
    long fingerprint =
        UUID.nameUUIDFromBytes((dialect + sorted.toString()).getBytes(UTF_8))
            .getLeastSignificantBits();
    return known.computeIfAbsent(
        fingerprint, first -> new CatalogueReader(sorted).build(dialect, (int) fingerprint));
  }

  private static String name(ResultSet row, int index) throws SQLException {
    return requireNonNullElse(row.getString(index), "").toLowerCase(Locale.ROOT);
  }

  private static List<String> queries(Dialect dialect) {
    try (InputStream in =
        requireNonNull(
            CatalogueReader.class.getResourceAsStream(
                dialect.name().toLowerCase(Locale.ROOT) + ".sql"))) {
      return List.of(new String(in.readAllBytes(), UTF_8).split(";\\R"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Catalogue build(Dialect dialect, int fingerprint) {
    for (Row row : ofKind(rows, "parent")) {
      if (!rootOf(row.table).equals(rootOf(row.name))) {
        parents.put(rootOf(row.table), rootOf(row.name));
      }
    }
    Map<String, List<Catalogue.Routine>> routines = new HashMap<>();
    for (Row row : ofKind(rows, "routine")) {
      routines
          .computeIfAbsent(row.name, first -> new ArrayList<>())
          .add(new Catalogue.Routine(row.detail, row.flag));
    }
    rows.stream()
        .filter(row -> !row.kind.equals("routine"))
        .collect(Collectors.groupingBy(row -> rootOf(row.table)))
        .forEach(this::add);
    Set<String> schemas = rows.stream().map(Row::schema).collect(Collectors.toSet());
    return new Catalogue(dialect, fingerprint, tables, routines, schemas);
  }

  private String rootOf(String name) {
    String parent = parents.get(name);
    return parent == null ? name : rootOf(parent);
  }

  private static List<Row> ofKind(List<Row> some, String kind) {
    return some.stream().filter(row -> row.kind.equals(kind)).toList();
  }

  private void add(String name, List<Row> own) {
    Table table = new Table(name);
    for (Row row : own) {
      tables.put(row.table, table);
      switch (row.kind) {
        case "table" -> table.holdsRows = true;
        case "remote" -> table.isRemote = true;
        case "blind" -> table.hidesTriggers = true;
        case "view" -> {
          table.isView = true;
          table.onRead.add(row.detail);
        }
        case "policy" -> table.onRead.add(row.detail);
        case "trigger" -> table.onWrite.add(row.detail);
        case "cascade" ->
            table.cascades.add(
                new Table.Cascade(
                    row.name,
                    row.flag,
                    row.detail.isEmpty() ? null : row.detail.toLowerCase(Locale.ROOT)));
        default -> {}
      }
    }
    int members = ofKind(own, "table").size();
    addColumns(table, ofKind(own, "column"), members);
    // Heirs may repeat their parent's keys, where partitions may not.
    boolean inherits = ofKind(own, "parent").stream().anyMatch(row -> !row.flag);
    addKeys(table, ofKind(own, "index"), inherits ? Integer.MAX_VALUE : members);
  }

  /** A column can be pinned only if every member has it once, with one type. */
  private static void addColumns(Table table, List<Row> columns, int members) {
    columns.stream()
        .collect(Collectors.groupingBy(Row::name))
        .forEach(
            (name, same) -> {
              table.columns.add(name);
              if (same.stream().anyMatch(Row::flag)) {
                table.generated.add(name);
              }
              Column column = Column.of(name, same.get(0).detail, same.get(0).number);
              if (column != null
                  && same.size() == members
                  && same.stream()
                      .allMatch(row -> column.equals(Column.of(name, row.detail, row.number)))) {
                table.pinnable.put(name, column);
              }
            });
  }

  /** Each index gives its first column, and a unique one all its columns together. */
  private static void addKeys(Table table, List<Row> indexes, int members) {
    Map<List<String>, Set<String>> uniqueIn = new TreeMap<>(Comparator.comparing(List::toString));
    for (List<Row> index :
        indexes.stream()
            .collect(Collectors.groupingBy(row -> List.of(row.member(), row.name)))
            .values()) {
      List<String> names =
          index.stream()
              .sorted(Comparator.comparingLong(Row::number))
              .map(row -> row.detail.toLowerCase(Locale.ROOT))
              .toList();
      uniqueIn.putIfAbsent(names.subList(0, 1), new HashSet<>());
      if (index.stream().allMatch(Row::flag)) {
        uniqueIn.computeIfAbsent(names, first -> new HashSet<>()).add(index.get(0).member());
      }
    }
    uniqueIn.forEach(
        (names, where) -> {
          if (table.pinnable.keySet().containsAll(names)) {
            table.keys.add(
                new Table.Key(
                    names.stream().map(name -> requireNonNull(table.pinnable.get(name))).toList(),
                    where.size() == members));
          }
        });
  }
}
