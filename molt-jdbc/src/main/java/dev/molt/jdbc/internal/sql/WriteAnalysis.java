package dev.molt.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.update.UpdateSet;
import org.jspecify.annotations.Nullable;

/** Narrows a plain insert, update or delete of one table to rows and columns. */
final class WriteAnalysis {
  private final Table table;
  private final Conditions.Source source;

  /** The columns that the database or a trigger may set besides. */
  private final Set<String> setUnasked;

  private WriteAnalysis(Table table, Conditions.Source source, Set<String> setUnasked) {
    this.table = table;
    this.source = source;
    this.setUnasked = setUnasked;
  }

  /** Returns nothing for any other statement. What the write sets off goes to {@code reach}. */
  static Optional<Access> of(Statement statement, Catalogue catalogue, Reach reach) {
    try {
      Optional<Access> access = accessOf(statement, catalogue);
      access.ifPresent(
          write -> {
            Set<String> set = write.columns();
            reach.fire(write.table());
            reach.cascade(
                write.table(),
                cascade ->
                    statement instanceof Delete
                        ? cascade.onDelete()
                        : set != null
                            && cascade.onUpdateOf() != null
                            && set.contains(cascade.onUpdateOf()));
          });
      return access;
    } catch (RuntimeException | StackOverflowError unsupportedByTheParser) {
      return Optional.empty();
    }
  }

  private static Optional<Access> accessOf(Statement statement, Catalogue catalogue) {
    if (statement instanceof Insert insert && !insert.isUseSet()) {
      return on(insert.getTable(), null, catalogue).map(write -> write.insert(insert));
    }
    if (statement instanceof Update update
        && update.getFromItem() == null
        && isNone(update.getJoins())
        && isNone(update.getStartJoins())) {
      return on(update.getTable(), update.getWhere(), catalogue)
          .flatMap(write -> write.update(update));
    }
    if (statement instanceof Delete delete
        && isNone(delete.getTables())
        && isNone(delete.getJoins())
        && isNone(delete.getUsingFromItemList())) {
      return on(delete.getTable(), delete.getWhere(), catalogue)
          .map(write -> new Access(write.table, Access.Kind.CHANGE, write.source.slots, null));
    }
    return Optional.empty();
  }

  private static boolean isNone(@Nullable List<?> part) {
    return part == null || part.isEmpty();
  }

  private static Optional<WriteAnalysis> on(
      net.sf.jsqlparser.schema.Table target, @Nullable Expression where, Catalogue catalogue) {
    Conditions.Source source = new Conditions(target, List.of(), where, catalogue).sources.get(0);
    Table table = source.table;
    if (table == null) {
      return Optional.empty();
    }
    Set<String> setUnasked = new HashSet<>(table.generated);
    for (String trigger : table.onWrite) {
      Optional<Set<String>> columns = catalogue.wordsOf(trigger).map(words -> words.ofNewRow);
      if (columns.isEmpty()) {
        return Optional.empty();
      }
      setUnasked.addAll(columns.get());
    }
    return Optional.of(new WriteAnalysis(table, source, setUnasked));
  }

  private Access insert(Insert insert) {
    Map<String, List<Integer>> slots = new HashMap<>();
    List<List<? extends Expression>> rows =
        insert.getSelect() instanceof Values values ? rowsOf(values.getExpressions()) : List.of();
    var columns = insert.getColumns();
    // OVERRIDING USER VALUE drops the values that are given.
    if (columns != null
        && !insert.isOverriding()
        && rows.stream().allMatch(row -> row.size() == columns.size())) {
      for (int i = 0; i < columns.size(); i++) {
        int index = i;
        Column column = table.pinnable.get(Token.fold(columns.get(i).getColumnName()));
        List<Integer> given =
            column == null
                ? null
                : Conditions.slotsOf(
                    rows.stream().map(row -> (Expression) row.get(index)).toList(), column);
        if (column != null && given != null && !setUnasked.contains(column.name())) {
          slots.put(column.name(), given);
        }
      }
    }
    return new Access(table, Access.Kind.INSERT, slots, null);
  }

  private static List<List<? extends Expression>> rowsOf(ExpressionList<Expression> values) {
    if (values instanceof ParenthesedExpressionList<?> row) {
      return List.of(row);
    }
    List<List<? extends Expression>> rows = new ArrayList<>();
    values.forEach(
        row -> rows.add(row instanceof ParenthesedExpressionList<?> listed ? listed : List.of()));
    return rows;
  }

  private Optional<Access> update(Update update) {
    Map<String, List<Integer>> slots = new HashMap<>(source.slots);
    Set<String> set = new HashSet<>();
    for (UpdateSet assignment : update.getUpdateSets()) {
      for (var named : assignment.getColumns()) {
        String name = Token.fold(named.getColumnName());
        if (!table.columns.contains(name)
            || (named.getTable() != null && !source.isNamedBy(named.getTable()))) {
          return Optional.empty();
        }
        set.add(name);
        Column column = table.pinnable.get(name);
        List<Integer> after =
            column == null || assignment.getColumns().size() > 1
                ? null
                : Conditions.slotsOf(assignment.getValues(), column);
        slots.computeIfPresent(
            name,
            (same, before) ->
                after == null ? null : Stream.concat(before.stream(), after.stream()).toList());
      }
    }
    set.addAll(setUnasked);
    slots.keySet().removeAll(setUnasked);
    return Optional.of(new Access(table, Access.Kind.CHANGE, slots, set));
  }
}
