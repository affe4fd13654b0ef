package dev.molt.jdbc.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * How a statement uses one table, and the <i>facts</i> that follow. A read depends on facts, and a
 * write invalidates them. For a table {@code t} with a key {@code k} and a column {@code c} they
 * are:
 *
 * <ul>
 *   <li>{@code t}: any row; {@code t.k}: rows whose key is not known; {@code t.k=hash}: rows with
 *       one key
 *   <li>{@code t.k+}: a new row whose key is not known
 *   <li>{@code t/c} and {@code t.k/c}: an update of a few columns, {@code c} among them; with a
 *       star, of any few
 * </ul>
 *
 * @param slots for a column, the slots whose values are all that its rows can have, before and
 *     after
 * @param columns the columns that a read uses or an update sets, or null for all
 */
record Access(
    Table table, Kind kind, Map<String, List<Integer>> slots, @Nullable Set<String> columns) {
  /** A key with more values counts as not known. */
  private static final int MOST_VALUES = 200;

  private static final int FEW_COLUMNS = 4;

  enum Kind {
    READ,
    /** A read whose result has a row for each value of its key that exists, and none otherwise. */
    READ_EACH,
    /** A read of one value whose result has rows only if that exists. */
    READ_ONE,
    INSERT,
    /** An update or a delete. */
    CHANGE
  }

  static Access whole(Table table, Kind kind) {
    return new Access(table, kind, Map.of(), null);
  }

  /** The key that a read goes by, with its values. */
  private record Pin(Table.Key key, List<List<String>> values) {}

  /** Gives a read's facts. */
  void read(IntFunction<@Nullable Object> values, Sql.Reads reads) {
    Pin pin = null;
    for (Table.Key key : table.keys) {
      List<List<String>> known = valuesOf(key, values);
      if (known != null
          && (pin == null
              || (key.unique() == pin.key.unique()
                  ? known.size() < pin.values.size()
                  : key.unique()))) {
        pin = new Pin(key, known);
      }
    }
    String rows = pin == null ? escape(table.name) : nameOf(pin.key);
    boolean few = columns != null && columns.size() <= FEW_COLUMNS;
    reads.labels.add(
        table.name
            + (pin == null ? ", any row" : " by " + pin.key.name())
            + (few && columns != null ? ": " + String.join(", ", columns) : ""));
    reads.facts.add(rows);
    (few && columns != null ? columns : Set.of("*"))
        .forEach(column -> reads.facts.add(ofColumn(rows, column)));
    if (pin == null) {
      return;
    }
    pin.values.forEach(value -> reads.facts.add(ofValue(rows, value)));
    int asked = countDistinct(pin.key, values);
    // No insert can repeat a unique key that exists.
    if (pin.key.unique() && (kind == Kind.READ_EACH || (kind == Kind.READ_ONE && asked == 1))) {
      reads.unlessFound = new Sql.UnlessFound(rows + '+', asked);
    } else {
      reads.facts.add(rows + '+');
    }
  }

  /** Values that fold to one may still be two to the database. */
  private int countDistinct(Table.Key key, IntFunction<@Nullable Object> values) {
    int count = 1;
    for (Column column : key.columns()) {
      count *=
          (int)
              slots.getOrDefault(column.name(), List.of()).stream()
                  .map(values::apply)
                  .distinct()
                  .count();
    }
    return count;
  }

  /** Adds a write's facts. */
  void write(IntFunction<@Nullable Object> values, Set<String> facts) {
    ofAnyRow(escape(table.name), facts);
    for (Table.Key key : table.keys) {
      String rows = nameOf(key);
      List<List<String>> known = valuesOf(key, values);
      if (known != null) {
        known.forEach(value -> facts.add(ofValue(rows, value)));
      } else if (kind == Kind.INSERT) {
        facts.add(rows + '+');
      } else {
        ofAnyRow(rows, facts);
      }
    }
  }

  private void ofAnyRow(String rows, Set<String> facts) {
    if (columns == null || columns.size() > FEW_COLUMNS) {
      facts.add(rows);
    } else {
      facts.add(ofColumn(rows, "*"));
      columns.forEach(column -> facts.add(ofColumn(rows, column)));
    }
  }

  /** Returns every combination of the folded values of a key's columns, or null. */
  private @Nullable List<List<String>> valuesOf(
      Table.Key key, IntFunction<@Nullable Object> values) {
    List<List<String>> all = List.of(List.of());
    for (Column column : key.columns()) {
      List<Integer> own = slots.get(column.name());
      if (own == null || (long) own.size() * all.size() > MOST_VALUES) {
        return null;
      }
      List<List<String>> longer = new ArrayList<>(own.size() * all.size());
      for (int slot : own) {
        String folded = column.fold(values.apply(slot));
        if (folded == null) {
          return null;
        }
        for (List<String> start : all) {
          List<String> next = new ArrayList<>(start);
          next.add(folded);
          longer.add(next);
        }
      }
      all = longer;
    }
    return all;
  }

  private String nameOf(Table.Key key) {
    return escape(table.name) + '.' + escape(key.name());
  }

  private static String ofColumn(String rows, String column) {
    return rows + '/' + escape(column);
  }

  /** So few bits keep a value out of Redis's keys, and two that collide only reach each other. */
  private static String ofValue(String rows, List<String> value) {
    long hash = UUID.nameUUIDFromBytes(value.toString().getBytes(UTF_8)).getLeastSignificantBits();
    return rows + '=' + HexFormat.of().toHexDigits((int) hash);
  }

  private static String escape(String name) {
    return URLEncoder.encode(name, UTF_8);
  }
}
