package dev.molt.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import net.sf.jsqlparser.statement.Statement;

/** Makes a text's plan. What it does not understand, it widens. */
final class Planner {
  /** These work on rows, or may have a statement inside that does. */
  private static final Set<String> ON_ROWS =
      Words.setOf(
          "select with values table insert update delete merge replace call explain analyze declare");

  private static final Set<String> HARMLESS =
      Words.setOf(
          "show describe desc savepoint release use listen unlisten notify vacuum reset discard close deallocate checkpoint");

  private static final Set<String> ON_ANY_ROWS = Words.setOf("truncate copy load refresh");

  private static final Set<String> OF_BEGIN =
      Words.setOf(
          "begin start transaction work isolation level serializable repeatable read committed uncommitted write only not deferrable with consistent snapshot");

  private static final Set<String> OF_END =
      Words.setOf("commit end rollback abort work transaction");

  /** The table of Molt's outbox, which no loader reads. */
  private static final String OUTBOX = "molt_outbox";

  private final Text text;
  private final Catalogue catalogue;
  private final Plan plan;

  private Planner(Text text, Catalogue catalogue) {
    this.text = text;
    this.catalogue = catalogue;
    plan = new Plan(text.masked(), catalogue);
  }

  static Plan plan(Text text, Catalogue catalogue) {
    Planner planner = new Planner(text, catalogue);
    planner.planAll();
    return planner.plan;
  }

  /**
   * Any word of such a text may be a part of the statement, even one that seems to be in quotes.
   */
  static Plan planUncertain(Text text, String sql, Catalogue catalogue) {
    Plan plan = new Plan(text.masked(), catalogue);
    String why = "its quotes or comments depend on the server's settings";
    String first = Token.at(text.tokens(), 0).sign();
    if (!ON_ROWS.contains(first) || sql.contains(";")) {
      plan.giveUp(why);
      plan.control = Plan.Control.UNKNOWN;
      return plan;
    }
    Words words =
        new Words(
            Text.of(sql.replaceAll("[^\\p{L}\\p{N}_$]+", " "), Dialect.MYSQL).tokens(),
            catalogue.schemas);
    plan.reach.tablesIn(words).forEach(plan.reach::read);
    boolean onlyReads =
        first.equals("select")
            && words.writes == 0
            && !words.selectsInto
            && Collections.disjoint(words.all, catalogue.routines.keySet())
            && plan.reach.written.isEmpty()
            && plan.reach.writesAny == null;
    plan.startsWithRows = true;
    plan.readsAny = why;
    plan.writesAny = onlyReads ? null : why;
    plan.control = onlyReads ? Plan.Control.NONE : Plan.Control.MAY_COMMIT;
    return plan;
  }

  private void planAll() {
    List<List<Token>> statements = text.statements();
    for (int i = 0; i < statements.size(); i++) {
      plan(statements.get(i), i == 0, statements.size() == 1);
    }
    Reach reach = plan.reach;
    plan.readsAny = plan.readsAny == null ? reach.readsAny : plan.readsAny;
    plan.writesAny = plan.writesAny == null ? reach.writesAny : plan.writesAny;
    reach.written.stream()
        .filter(table -> table.holdsRows)
        .forEach(table -> plan.writes.add(Access.whole(table, Access.Kind.CHANGE)));
    if (reach.writesAny != null && plan.control == Plan.Control.NONE) {
      plan.control = Plan.Control.MAY_COMMIT;
    }
  }

  private void plan(List<Token> tokens, boolean isFirst, boolean alone) {
    Words words = new Words(tokens, catalogue.schemas);
    String first = tokens.stream().filter(Token::isName).findFirst().map(Token::sign).orElse("");
    plan.readsUncommitted |= words.all.contains("uncommitted") && !ON_ROWS.contains(first);
    if (words.placed.equals(Set.of(OUTBOX))) {
      return;
    }
    plan.startsWithRows |= ON_ROWS.contains(first) && isFirst;
    if (ON_ROWS.contains(first)) {
      planRows(tokens, words, first, alone);
    } else if ((first.equals("begin") || first.equals("start"))
        && OF_BEGIN.containsAll(words.all)) {
      control(alone ? Plan.Control.BEGIN : Plan.Control.UNKNOWN);
    } else if (OF_END.contains(first) && !words.all.contains("prepared")) {
      control(
          alone && OF_END.containsAll(words.all)
              ? Plan.Control.END
              : words.all.contains("to") ? Plan.Control.NONE : Plan.Control.UNKNOWN);
    } else if (first.equals("set") || first.equals("lock") || first.equals("unlock")) {
      control(words.all.contains("autocommit") ? Plan.Control.UNKNOWN : Plan.Control.MAY_COMMIT);
      planRows(tokens, words, first, false);
    } else if (first.equals("fetch")) {
      plan.readsAny = "it reads a cursor";
    } else if (ON_ANY_ROWS.contains(first)) {
      plan.readsAny = "Molt does not follow " + first.toUpperCase(Locale.ROOT);
      plan.writesAny = plan.readsAny;
      control(Plan.Control.MAY_COMMIT);
    } else if (!HARMLESS.contains(first)) {
      plan.giveUp("it may change the schema");
    }
  }

  private void control(Plan.Control more) {
    plan.control = more.compareTo(plan.control) > 0 ? more : plan.control;
  }

  private void planRows(List<Token> tokens, Words words, String first, boolean alone) {
    Reach reach = plan.reach;
    boolean callsUnknown =
        first.equals("call")
            && catalogue.dialect != Dialect.H2
            && Collections.disjoint(words.called, catalogue.routines.keySet());
    if (words.selectsInto || callsUnknown || (words.writes > 0 && words.placed.isEmpty())) {
      plan.giveUp(
          callsUnknown
              ? "it calls a procedure that is not in the catalogue"
              : "Molt cannot tell what it writes");
      return;
    }
    reach.beyondTables(words);
    Supplier<Optional<Statement>> parsed =
        () -> text.plain() ? Parser.parse(tokens) : Optional.empty();
    if (words.writes == 0) {
      planRead(words, parsed, alone);
      return;
    }
    Optional<Access> exact =
        words.writes == 1
            ? parsed.get().flatMap(one -> WriteAnalysis.of(one, catalogue, reach))
            : Optional.empty();
    if (exact.isPresent()) {
      plan.writes.add(exact.get());
      // A view that it only reads can still call a routine that writes.
      reach.tablesIn(words).forEach(reach::read);
    } else {
      reach.all(words);
    }
    plan.reading.add(() -> wholeReads(reach));
  }

  private void planRead(Words words, Supplier<Optional<Statement>> parsed, boolean alone) {
    Reach reach = plan.reach;
    List<Table> direct = new ArrayList<>();
    for (Table table : reach.tablesIn(words)) {
      if (table.onRead.isEmpty() && !table.isRemote) {
        direct.add(table);
      } else {
        reach.read(table);
      }
    }
    if (!reach.read.isEmpty()) {
      plan.reading.add(() -> wholeReads(reach));
    }
    if (!direct.isEmpty()) {
      plan.reading.add(
          () -> ReadAnalysis.of(parsed.get().orElse(null), words, direct, catalogue, alone));
    }
  }

  private static List<Access> wholeReads(Reach reach) {
    return reach.read.stream()
        .filter(table -> table.holdsRows)
        .map(table -> Access.whole(table, Access.Kind.READ))
        .toList();
  }
}
