package dev.molt.jdbc.internal.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a database's catalogue held at one time, with the plans of the statements that have run
 * under it.
 */
public final class Catalogue {
  /** No statement with more characters is looked at. */
  private static final int LONGEST = 4 << 20;

  private static final int KEPT_CHARACTERS = 2 << 20;
  private static final int OVERHEAD = 200;

  /**
   * A function or a procedure that is not built in.
   *
   * @param body is empty if it is not known
   * @param onlyReads whether it is declared so
   */
  record Routine(String body, boolean onlyReads) {}

  final Dialect dialect;
  final Map<String, Table> tables;
  final Map<String, List<Routine>> routines;
  final Set<String> schemas;
  private final int fingerprint;
  private final Cache<String, Sql> byText = bounded();
  private final Cache<String, Plan> byTokens = bounded();
  private final Map<String, Optional<Words>> bodies = new ConcurrentHashMap<>();

  Catalogue(
      Dialect dialect,
      int fingerprint,
      Map<String, Table> tables,
      Map<String, List<Routine>> routines,
      Set<String> schemas) {
    this.dialect = dialect;
    this.fingerprint = fingerprint;
    this.tables = tables;
    this.routines = routines;
    this.schemas = schemas;
  }

  private static <V> Cache<String, V> bounded() {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(KEPT_CHARACTERS)
        .weigher((String text, V value) -> OVERHEAD + text.length())
        .build();
  }

  /** Returns a catalogue under which no statement that names a table is understood. */
  public static Catalogue empty(Dialect dialect) {
    return new Catalogue(dialect, 0, Map.of(), Map.of(), Set.of());
  }

  /** Is the same on all instances that see the same catalogue. */
  public int fingerprint() {
    return fingerprint;
  }

  /** Returns what a statement does. It never fails, and looks at each text once. */
  public Sql analyse(String sql) {
    Sql known = byText.getIfPresent(sql);
    if (known != null) {
      return known;
    }
    if (sql.length() > LONGEST) {
      return new Sql(Plan.notUnderstood("(a very long text)", "it is longer than 4 MB"), List.of());
    }
    try {
      known = plan(sql);
    } catch (RuntimeException | StackOverflowError beyondMolt) {
      known =
          new Sql(
              Plan.notUnderstood("(a text that Molt failed on)", beyondMolt.getClass().getName()),
              List.of());
    }
    byText.put(sql, known);
    return known;
  }

  private Sql plan(String sql) {
    Text text = Text.of(sql, dialect);
    String tokens = text.plain() + " " + Text.join(text.tokens());
    Plan plan =
        text.certain() ? byTokens.getIfPresent(tokens) : Planner.planUncertain(text, sql, this);
    if (plan == null) {
      plan = Planner.plan(text, this);
      byTokens.put(tokens, plan);
    }
    return new Sql(plan, text.slots());
  }

  /** Returns nothing for a text that is not known, or that cannot be split with certainty. */
  Optional<Words> wordsOf(String body) {
    return bodies.computeIfAbsent(
        body,
        first ->
            Optional.of(Text.of(body, dialect))
                .filter(text -> text.certain() && !text.tokens().isEmpty())
                .map(text -> new Words(text.tokens(), schemas)));
  }
}
