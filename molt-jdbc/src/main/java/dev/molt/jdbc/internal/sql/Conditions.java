package dev.molt.jdbc.internal.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values that one query level's conditions leave to the columns of its tables: by {@code
 * =} or {@code IN}, directly or through an equi-join.
 */
final class Conditions {
  /** One item of the FROM clause. */
  static final class Source {
    /** Null unless it is a table of the catalogue under its own column names. */
    final @Nullable Table table;

    /** The table's name as the text has it, and its alias. Each is empty if there is none. */
    final String name;

    final String alias;
    final Map<String, List<Integer>> slots = new HashMap<>();
    private final String qualified;

    private Source(FromItem item, Catalogue catalogue) {
      var named = item instanceof net.sf.jsqlparser.schema.Table own ? own : null;
      name = named == null ? "" : named.getName();
      qualified = named == null ? "" : named.getFullyQualifiedName();
      alias = item.getAlias() == null ? "" : item.getAlias().getName();
      Table known = catalogue.tables.get(Token.fold(name));
      boolean renames = item.getAlias() != null && item.getAlias().getAliasColumns() != null;
      table = known == null || known.isView || renames ? null : known;
    }

    /** Spellings must be the same, because case can tell an outer query's name from this one. */
    boolean isNamedBy(net.sf.jsqlparser.schema.Table qualifier) {
      String given = qualifier.getFullyQualifiedName();
      return alias.isEmpty() ? given.equals(name) || given.equals(qualified) : given.equals(alias);
    }
  }

  private record Reference(Source source, Column column) {}

  /** The rows of {@code to} that count have a value that {@code from} has. */
  private record Link(Reference from, Reference to) {}

  final List<Source> sources = new ArrayList<>();

  /** Whether each row of the result comes from a row of the first source. */
  final boolean firstIsInEveryRow;

  private final List<Link> links = new ArrayList<>();
  private final boolean mergesColumns;

  Conditions(FromItem first, List<Join> joins, @Nullable Expression where, Catalogue catalogue) {
    sources.add(new Source(first, catalogue));
    joins.forEach(join -> sources.add(new Source(join.getFromItem(), catalogue)));
    mergesColumns =
        joins.stream()
            .anyMatch(join -> join.getUsingColumns() != null && !join.getUsingColumns().isEmpty());
    firstIsInEveryRow = joins.stream().allMatch(Conditions::isInnerOrLeft);
    take(where, null);
    for (int i = 0; firstIsInEveryRow && i < joins.size(); i++) {
      // The condition of a left join picks rows only from its own table.
      Source only = joins.get(i).isLeft() ? sources.get(i + 1) : null;
      joins.get(i).getOnExpressions().forEach(on -> take(on, only));
    }
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Link link : links) {
        List<Integer> known = link.from.source.slots.get(link.from.column.name());
        grew |=
            known != null && link.to.source.slots.putIfAbsent(link.to.column.name(), known) == null;
      }
    }
  }

  private static boolean isInnerOrLeft(Join join) {
    int conditions = join.getOnExpressions().size();
    return !join.isRight()
        && !join.isFull()
        && !join.isApply()
        && !join.isSemi()
        && !join.isAsOf()
        && (conditions == 1
            ? join.isLeft() || !join.isOuter()
            : conditions == 0 && (join.isSimple() || join.isCross()) && !join.isOuter());
  }

  private void take(@Nullable Expression condition, @Nullable Source only) {
    List<Expression> all = new ArrayList<>();
    if (condition == null || !flatten(condition, all)) {
      return;
    }
    for (Expression one : all) {
      if (one instanceof ParenthesedExpressionList<?> group && group.size() == 1) {
        take(group.get(0), only);
      } else if (one instanceof EqualsTo equal && equal.getOldOracleJoinSyntax() == 0) {
        equate(equal.getLeftExpression(), equal.getRightExpression(), only);
        equate(equal.getRightExpression(), equal.getLeftExpression(), only);
      } else if (one instanceof InExpression in
          && !in.isNot()
          && in.getRightExpression() instanceof ParenthesedExpressionList<?> values) {
        pin(referenceOf(in.getLeftExpression()), values, only);
      }
    }
  }

  /**
   * Returns false if an OR stands beside the ANDs. The parser may have given it to one of their
   * operands.
   */
  private static boolean flatten(Expression condition, List<Expression> all) {
    Deque<Expression> rest = new ArrayDeque<>(List.of(condition));
    while (!rest.isEmpty()) {
      Expression next = rest.pop();
      if (next instanceof AndExpression and) {
        rest.push(and.getRightExpression());
        rest.push(and.getLeftExpression());
      } else if (hasBareOr(next)) {
        return false;
      } else {
        all.add(next);
      }
    }
    return true;
  }

  private static boolean hasBareOr(Expression operand) {
    int depth = 0;
    for (Token token : Text.of(operand.toString(), Dialect.H2).tokens()) {
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth == 0 && token.is("or")) {
        return true;
      }
    }
    return false;
  }

  private void equate(Expression target, Expression other, @Nullable Source only) {
    Reference to = referenceOf(target);
    Reference from = referenceOf(other);
    if (to == null || from == null) {
      pin(to, List.of(other), only);
    } else if (from.column.type() == to.column.type() && (only == null || only.equals(to.source))) {
      links.add(new Link(from, to));
    }
  }

  private static void pin(
      @Nullable Reference target, List<? extends Expression> values, @Nullable Source only) {
    List<Integer> slots = target == null ? null : slotsOf(values, target.column);
    if (target != null && slots != null && (only == null || only.equals(target.source))) {
      target.source.slots.merge(
          target.column.name(), slots, (a, b) -> a.size() <= b.size() ? a : b);
    }
  }

  /**
   * Returns null unless each expression is a value that stays what it is on its way to the column.
   */
  static @Nullable List<Integer> slotsOf(List<? extends Expression> values, Column column) {
    List<Integer> slots = new ArrayList<>(values.size());
    for (Expression given : values) {
      Expression value =
          given instanceof CastExpression cast && keeps(cast, column)
              ? cast.getLeftExpression()
              : given;
      if (value instanceof JdbcParameter parameter && parameter.isUseFixedIndex()) {
        slots.add(parameter.getIndex());
      } else if (value instanceof LongValue number) {
        slots.add((int) number.getValue());
      } else if (value instanceof StringValue text && text.getPrefix() == null) {
        slots.add(Integer.valueOf(text.getValue()));
      } else {
        return null;
      }
    }
    return slots.isEmpty() ? null : slots;
  }

  /** A cast to text can cut its value short. */
  private static boolean keeps(CastExpression cast, Column column) {
    Column target =
        cast.getColDataType() == null ? null : Column.of("", cast.getColDataType().toString(), 0);
    return target != null
        && target.type() == column.type()
        && target.limit() >= column.limit()
        && (column.type() == Column.Type.INTEGER || column.type() == Column.Type.UUID);
  }

  private @Nullable Reference referenceOf(Expression expression) {
    if (!(expression instanceof net.sf.jsqlparser.schema.Column named)
        || named.getArrayConstructor() != null) {
      return null;
    }
    String name = Token.fold(named.getColumnName());
    List<Source> candidates =
        sources.stream()
            .filter(
                source ->
                    named.getTable() != null
                        ? source.isNamedBy(named.getTable())
                        : source.table == null
                            || mergesColumns
                            || source.table.columns.contains(name))
            .toList();
    Table table = candidates.size() == 1 ? candidates.get(0).table : null;
    Column column = table == null ? null : table.pinnable.get(name);
    return column == null ? null : new Reference(candidates.get(0), column);
  }
}
