package dev.molt.jdbc.internal.sql;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The whole tables that a statement reaches through views, routines, triggers and cascades, and
 * what it may reach that cannot be known.
 */
final class Reach {
  final Set<Table> read = new LinkedHashSet<>();
  final Set<Table> written = new LinkedHashSet<>();

  /** Why it may read, or write, any table. They are null if it does not. */
  @Nullable String readsAny;

  @Nullable String writesAny;

  private final Catalogue catalogue;
  private final Set<String> routines = new HashSet<>();
  private final Set<Table> fired = new HashSet<>();

  Reach(Catalogue catalogue) {
    this.catalogue = catalogue;
  }

  List<Table> tablesIn(Words words) {
    return words.alone.keySet().stream()
        .map(catalogue.tables::get)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /** Takes everything in a text as whole tables. If it writes at all, it may write each of them. */
  void all(Words words) {
    beyondTables(words);
    for (Table table : tablesIn(words)) {
      read(table);
      if (words.writes > 0) {
        write(table);
      }
    }
  }

  /** Takes a text's routines, and the tables that the catalogue lacks. */
  void beyondTables(Words words) {
    if (words.hidesReads) {
      readsAny = "it calls a function that reads what its arguments name";
    }
    if (!catalogue.tables.keySet().containsAll(words.placed)) {
      unknown("it names a table that is not in the catalogue", words.writes > 0);
    }
    for (String name : words.called) {
      if (catalogue.routines.containsKey(name) && routines.add(name)) {
        catalogue
            .routines
            .get(name)
            .forEach(routine -> run(routine.body(), "the routine " + name, !routine.onlyReads()));
      }
    }
  }

  private void run(String body, String owner, boolean mayWrite) {
    Words words = catalogue.wordsOf(body).orElse(null);
    if (words == null || words.hidesWrites) {
      unknown("Molt cannot follow " + owner, mayWrite);
    }
    if (words != null) {
      all(words);
    }
  }

  private void unknown(String why, boolean writes) {
    readsAny = why;
    writesAny = writes ? why : writesAny;
  }

  void read(Table table) {
    if (read.add(table)) {
      if (table.isRemote) {
        unknown("the rows of " + table.name + " lie elsewhere", false);
      }
      table.onRead.forEach(body -> run(body, "the view or policy of " + table.name, false));
    }
  }

  void write(Table table) {
    if (!written.add(table)) {
      return;
    }
    fire(table);
    cascade(table, cascade -> cascade.onDelete() || cascade.onUpdateOf() != null);
    for (String body : table.isView ? table.onRead : List.<String>of()) {
      Words words = catalogue.wordsOf(body).orElse(null);
      if (words == null || !catalogue.tables.keySet().containsAll(words.placed)) {
        unknown("Molt cannot follow the view " + table.name, true);
      } else {
        tablesIn(words).forEach(this::write);
      }
    }
  }

  /** Takes what any write of a table sets off. */
  void fire(Table table) {
    if (!fired.add(table)) {
      return;
    }
    if (table.isRemote) {
      unknown("the rows of " + table.name + " lie elsewhere", true);
    }
    if (table.hidesTriggers) {
      unknown(
          "the user lacks the privilege TRIGGER, without which it cannot see those of "
              + table.name,
          true);
    }
    table.onWrite.forEach(body -> run(body, "a trigger or rule of " + table.name, true));
  }

  void cascade(Table table, Predicate<Table.Cascade> applies) {
    for (Table.Cascade cascade : table.cascades) {
      Table child = catalogue.tables.get(cascade.child());
      if (child != null && applies.test(cascade)) {
        write(child);
      }
    }
  }
}
