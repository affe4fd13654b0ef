package dev.molt.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All tables and views of one name, in any schema, with the partitions and heirs of those tables.
 * Taking them for one needs no knowledge of a connection's search path. Only {@link
 * CatalogueReader} changes it.
 */
final class Table {
  /** Columns by whose values rows are found. */
  record Key(List<Column> columns, boolean unique) {
    String name() {
      return columns.stream().map(Column::name).collect(Collectors.joining("+"));
    }
  }

  /**
   * A foreign key that changes another table.
   *
   * @param onUpdateOf the column whose update does that, or null
   */
  record Cascade(String child, boolean onDelete, @Nullable String onUpdateOf) {}

  final String name;
  final Set<String> columns = new HashSet<>();
  final Map<String, Column> pinnable = new HashMap<>();

  /** The columns that the database sets by itself. */
  final Set<String> generated = new HashSet<>();

  final List<Key> keys = new ArrayList<>();
  final List<Cascade> cascades = new ArrayList<>();

  /** The texts that a read or a write of it runs. An empty one is not known. */
  final List<String> onRead = new ArrayList<>();

  final List<String> onWrite = new ArrayList<>();

  boolean holdsRows;
  boolean isView;

  /** Whether its rows lie elsewhere, so that they can be any table's. */
  boolean isRemote;

  boolean hidesTriggers;

  Table(String name) {
    this.name = name;
  }
}
