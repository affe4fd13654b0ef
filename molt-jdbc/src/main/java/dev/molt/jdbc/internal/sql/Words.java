package dev.molt.jdbc.internal.sql;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the words of a statement, a view or a routine's body show. It needs no grammar, so it misses
 * nothing that a parser might: every word that names a table counts as a use of that table.
 */
final class Words {
  private static final Set<String> WRITING =
      Set.of("insert", "update", "delete", "merge", "replace");

  /** These run SQL that is not in the text. */
  private static final Set<String> HIDING_READS =
      setOf(
          "query_to_xml table_to_xml schema_to_xml database_to_xml cursor_to_xml ts_stat lo_get loread pg_read_file csvread csvwrite");

  private static final Set<String> HIDING_WRITES =
      setOf(
          "execute prepare commit create alter drop rename truncate copy refresh load link_schema");

  private static final Set<String> AFTER_TABLES =
      setOf(
          "where group having order limit offset fetch union intersect except set returning window for select values when ;");

  private static final Set<String> BEFORE_TABLE =
      setOf("only lateral ignore low_priority table final new old");

  /** How often each name stands alone, or as a table after its schema. */
  final Map<String, Integer> alone = new HashMap<>();

  /** Every name, wherever it stands. */
  final Set<String> all = new HashSet<>();

  /** The names that may be those of routines. */
  final Set<String> called = new HashSet<>();

  /** The names in a table's place, without those of the statement's own WITH. */
  final Set<String> placed = new HashSet<>();

  /** The columns of a trigger's new row that it names, or null if it may replace that row. */
  @Nullable Set<String> ofNewRow = new HashSet<>();

  int writes;
  boolean selectsAll;
  boolean selectsInto;
  boolean hidesReads;
  boolean hidesWrites;

  private final List<Token> tokens;
  private final Set<String> schemas;

  /** One level of parentheses. */
  private static final class Level {
    boolean isQuery;
    boolean inTables;
  }

  Words(List<Token> tokens, Set<String> schemas) {
    this.tokens = tokens;
    this.schemas = schemas;
    for (int i = 0; i < tokens.size(); i++) {
      count(i);
    }
    findPlaces();
  }

  static Set<String> setOf(String words) {
    return Set.of(words.split(" "));
  }

  private Token at(int index) {
    return Token.at(tokens, index);
  }

  private void count(int i) {
    Token token = at(i);
    boolean qualified = at(i - 1).is(".");
    boolean call = at(i + 1).is("(");
    selectsAll |= token.sign().contains("*") && !(at(i - 2).is("count") && at(i + 1).is(")"));
    if (!token.isName()) {
      return;
    }
    all.add(token.name());
    if (!at(i + 1).is(".") && (!qualified || schemas.contains(at(i - 2).name()))) {
      alone.merge(token.name(), 1, Integer::sum);
    }
    // PostgreSQL takes row.f for f(row).
    if (call || qualified || at(i - 1).is("call")) {
      called.add(token.name());
    }
    hidesReads |= call && HIDING_READS.contains(token.name());
    if (!qualified) {
      writes += isWrite(i) ? 1 : 0;
      hidesWrites |= HIDING_WRITES.contains(token.sign()) && !(call && token.is("truncate"));
      selectsInto |= token.is("into") && writes == 0 && !at(i + 1).is("@");
      noteNewRow(i);
    }
  }

  private boolean isWrite(int i) {
    return WRITING.contains(at(i).sign())
        && !(at(i).is("update") && (at(i - 1).is("for") || at(i - 2).is("no")))
        && !((at(i).is("replace") || at(i).is("insert")) && at(i + 1).is("(") && i > 0);
  }

  private void noteNewRow(int i) {
    boolean isNew = at(i).name().equals("new");
    boolean returnsOther =
        at(i).is("return")
            && !((at(i + 1).is("new") || at(i + 1).is("null")) && !at(i + 2).is("."));
    if (returnsOther
        || (isNew && !at(i + 1).is(".") && !at(i - 1).is("return"))
        || (isNew && !at(i + 2).isName() && at(i + 1).is("."))) {
      ofNewRow = null;
    } else if (isNew && ofNewRow != null && at(i + 1).is(".")) {
      ofNewRow.add(at(i + 2).name());
    }
  }

  /** Finds the names that must be tables, so that one which the catalogue lacks is noticed. */
  private void findPlaces() {
    Deque<Level> levels = new ArrayDeque<>();
    Deque<Integer> opened = new ArrayDeque<>();
    Level level = new Level();
    level.isQuery = true;
    Set<String> own = new HashSet<>(Set.of("dual"));
    boolean expected = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = at(i);
      if (token.is("(") || token.is("[")) {
        levels.push(level);
        opened.push(i);
        level = new Level();
        level.inTables = expected;
      } else if ((token.is(")") || token.is("]")) && !levels.isEmpty()) {
        level = levels.pop();
        int open = opened.pop();
        expected = false;
        if (isDefinitionAfter(i)) {
          own.add(at(open - 1).name());
        }
      } else if (expected
          && !AFTER_TABLES.contains(token.sign())
          && !token.is("with")
          && !isWrite(i)) {
        expected = BEFORE_TABLE.contains(token.sign()) && (at(i + 1).isName() || at(i + 1).is("("));
        i = expected ? i : place(i);
      } else {
        if (isDefinitionAfter(i)) {
          own.add(token.name());
        }
        level.isQuery |= token.is("select") || isWrite(i);
        expected = startsTables(i, level);
        level.inTables =
            (expected && !token.is("into"))
                || (level.inTables && !AFTER_TABLES.contains(token.sign()) && !token.is("with"));
      }
    }
    placed.removeAll(own);
  }

  private boolean isDefinitionAfter(int i) {
    return at(i + 1).is("as")
        && (at(i + 2).is("(") || at(i + 2).is("materialized") || at(i + 3).is("materialized"));
  }

  private boolean startsTables(int i, Level level) {
    if (at(i - 1).is(".")) {
      return false;
    }
    return switch (at(i).sign()) {
      case "from" -> level.isQuery && !at(i - 1).is("distinct");
      case "join", "straight_join", "table" -> true;
      case "using" -> level.isQuery && !at(i + 1).is("(");
      case "into" -> isWrite(i - 1) || isWrite(i - 2);
      case "update" -> isWrite(i) && !at(i - 1).is("key") && !at(i + 1).is("set");
      case "," -> level.inTables;
      default -> false;
    };
  }

  /** Takes the name that starts here, and returns where it ends. A function gives no place. */
  private int place(int start) {
    int end = start;
    while (at(end + 1).is(".")) {
      end += 2;
    }
    if (!at(end + 1).is("(") || at(start - 1).is("into")) {
      boolean known = end == start || schemas.contains(at(end - 2).name());
      placed.add(at(end).isName() && known ? at(end).name() : "?");
    }
    return end;
  }
}
