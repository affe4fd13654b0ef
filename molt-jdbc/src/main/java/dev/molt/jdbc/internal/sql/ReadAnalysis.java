package dev.molt.jdbc.internal.sql;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.util.TablesNamesFinder;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a query's tables to rows and columns, where the parser accounts for every word that names
 * them.
 */
final class ReadAnalysis {
  /** A server may shorten a longer name, or match one with other letters loosely. */
  private static final Pattern ORDINARY_NAME = Pattern.compile("[ -~]{0,62}");

  private ReadAnalysis() {}

  /** {@code alone} says whether the query is the only statement of its text. */
  static List<Access> of(
      @Nullable Statement statement,
      Words words,
      List<Table> tables,
      Catalogue catalogue,
      boolean alone) {
    try {
      if (statement != null) {
        return narrowed(statement, words, tables, catalogue, alone);
      }
    } catch (RuntimeException | StackOverflowError unsupportedByTheParser) {
      // The words have named its tables all the same.
    }
    return tables.stream().map(table -> Access.whole(table, Access.Kind.READ)).toList();
  }

  private static List<Access> narrowed(
      Statement statement, Words words, List<Table> tables, Catalogue catalogue, boolean alone) {
    Map<Conditions.Source, Access.Kind> sources = new LinkedHashMap<>();
    for (PlainSelect select : selectsIn(statement)) {
      List<Join> joins = requireNonNullElse(select.getJoins(), List.of());
      Conditions level = new Conditions(select.getFromItem(), joins, select.getWhere(), catalogue);
      level.sources.forEach(source -> sources.put(source, Access.Kind.READ));
      if (alone
          && select.equals(statement)
          && level.firstIsInEveryRow
          && showsOnlyRowsThatExist(select)) {
        sources.put(
            level.sources.get(0), joins.isEmpty() ? Access.Kind.READ_EACH : Access.Kind.READ_ONE);
      }
    }
    // What is left of a name's count is a use that the parser has not seen, or that of a whole row.
    Map<String, Integer> unseen = new HashMap<>(words.alone);
    for (Conditions.Source source : sources.keySet()) {
      Stream.of(source.table == null ? "" : source.name, source.alias)
          .forEach(name -> unseen.merge(Token.fold(name), -1, Integer::sum));
    }
    unseen.values().removeIf(count -> count == 0);
    Set<Table> whole = new LinkedHashSet<>();
    unseen.keySet().stream()
        .map(catalogue.tables::get)
        .filter(tables::contains)
        .forEach(whole::add);

    List<Access> all = new ArrayList<>();
    // A routine may be given a whole row, and any column may be the one that picks a partition.
    boolean namesColumns =
        !words.selectsAll
            && Collections.disjoint(words.called, catalogue.routines.keySet())
            && !words.all.contains("partition")
            && words.all.stream().allMatch(ORDINARY_NAME.asMatchPredicate());
    sources.forEach(
        (source, kind) -> {
          Table table = source.table;
          if (table != null && tables.contains(table) && !whole.contains(table)) {
            boolean some =
                namesColumns
                    && table.name.equals(Token.fold(source.name))
                    && (source.alias.isEmpty() || !unseen.containsKey(Token.fold(source.alias)));
            all.add(new Access(table, kind, source.slots, some ? columnsOf(table, words) : null));
          }
        });
    whole.forEach(table -> all.add(Access.whole(table, Access.Kind.READ)));
    return all;
  }

  /** Returns null for a query that uses a row's version or place, which every update changes. */
  private static @Nullable Set<String> columnsOf(Table table, Words words) {
    if (Stream.of("xmin", "xmax", "ctid").anyMatch(words.all::contains)) {
      return null;
    }
    return table.columns.stream()
        .filter(words.all::contains)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** An aggregate gives a row where there is none, and a function can give several for one. */
  private static boolean showsOnlyRowsThatExist(PlainSelect select) {
    return select.getGroupBy() == null
        && select.getHaving() == null
        && Stream.of(select.getSelectItems(), select.getOrderByElements(), select.getDistinct())
            .noneMatch(part -> String.valueOf(part).contains("("));
  }

  private static List<PlainSelect> selectsIn(Statement statement) {
    Set<PlainSelect> found = new LinkedHashSet<>();
    var finder =
        new TablesNamesFinder<Object>() {
          @Override
          public <S> Object visit(PlainSelect select, S context) {
            found.add(select);
            return super.visit(select, context);
          }
        };
    var unused = finder.getTables(statement);
    return found.stream().filter(select -> select.getFromItem() != null).toList();
  }
}
