package dev.molt.jdbc.internal.sql;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The facts that some statements have changed. Past a limit it holds whole tables, and then
 * everything.
 */
public final class Writes {
  private static final int MOST_OF_A_TABLE = 500;
  private static final int MOST = 5_000;

  private final Map<Table, Set<String>> byTable = new HashMap<>();
  private final Set<Table> whole = new HashSet<>();

  /** Each fact, with the last statement that changed it. */
  private final Map<String, Plan> facts = new HashMap<>();

  private @Nullable Plan ofEverything;
  private boolean changesSchema;

  void add(Access access, IntFunction<@Nullable Object> values, Plan by) {
    Set<String> more = new HashSet<>();
    if (ofEverything == null && !whole.contains(access.table())) {
      access.write(values, more);
      add(access.table(), more, by);
    }
  }

  private void add(Table table, Set<String> more, Plan by) {
    Set<String> own = byTable.computeIfAbsent(table, first -> new HashSet<>());
    own.addAll(more);
    if (own.size() > MOST_OF_A_TABLE) {
      own.forEach(facts::remove);
      own.clear();
      whole.add(table);
      Access.whole(table, Access.Kind.CHANGE).write(slot -> null, own);
    }
    (whole.contains(table) ? own : more).forEach(fact -> facts.put(fact, by));
    if (facts.size() > MOST) {
      addEverything(by);
    }
  }

  public void addEverything(Plan by) {
    ofEverything = by;
    changesSchema |= by.changesSchema;
    byTable.clear();
    facts.clear();
  }

  public void addAll(Writes other) {
    changesSchema |= other.changesSchema;
    if (other.ofEverything != null) {
      addEverything(other.ofEverything);
    }
    other.byTable.forEach(
        (table, more) -> {
          if (ofEverything == null && !whole.contains(table)) {
            add(table, more, requireNonNull(other.facts.get(more.iterator().next())));
          }
        });
  }

  public boolean isEmpty() {
    return ofEverything == null && facts.isEmpty();
  }

  /** Returns a statement that may have changed any fact, if there was one. */
  public @Nullable Plan ofEverything() {
    return ofEverything;
  }

  public boolean changesSchema() {
    return changesSchema;
  }

  public Map<String, Plan> facts() {
    return facts;
  }

  public boolean reaches(String fact) {
    return ofEverything != null || facts.containsKey(fact);
  }
}
