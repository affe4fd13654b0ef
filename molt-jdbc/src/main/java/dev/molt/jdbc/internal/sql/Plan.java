package dev.molt.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What every execution of a text does, whatever its values. Only {@link Planner} changes it. */
public final class Plan {
  /** What a statement does to its connection's transaction. */
  public enum Control {
    NONE,
    BEGIN,
    END,
    /** It may commit, as DDL does in MySQL. */
    MAY_COMMIT,
    /** Its connection may be in a transaction from now on, whatever the driver says. */
    UNKNOWN
  }

  /** The text with no value in it. */
  public final String masked;

  Control control = Control.NONE;
  final List<Access> writes = new ArrayList<>(1);

  /** The parser runs for a read only when a load needs to know, because most are not cached. */
  final List<Supplier<List<Access>>> reading = new ArrayList<>(1);

  /** The tables that it names or reaches. */
  final Reach reach;

  @Nullable String readsAny;
  @Nullable String writesAny;
  boolean changesSchema;
  boolean readsUncommitted;
  boolean startsWithRows;
  private final Catalogue catalogue;
  private volatile @Nullable List<Access> reads;

  Plan(String masked, Catalogue catalogue) {
    this.masked = masked;
    this.catalogue = catalogue;
    reach = new Reach(catalogue);
  }

  /** Returns the plan of something that may do anything. */
  public static Plan notUnderstood(String masked, String why) {
    Plan plan = new Plan(masked, Catalogue.empty(Dialect.H2));
    plan.giveUp(why);
    return plan;
  }

  /** Returns the plan of something that may read and change any row, and nothing else. */
  public static Plan ofAnyRows(String masked, String why) {
    Plan plan = new Plan(masked, Catalogue.empty(Dialect.H2));
    plan.readsAny = why;
    plan.writesAny = why;
    return plan;
  }

  void giveUp(String why) {
    readsAny = why;
    writesAny = why;
    changesSchema = true;
    control = control == Control.NONE ? Control.MAY_COMMIT : control;
  }

  Plan ofUpdatedResult() {
    Plan plan = new Plan(masked, catalogue);
    reads().forEach(access -> plan.reach.write(access.table()));
    plan.writesAny = readsAny != null ? readsAny : plan.reach.writesAny;
    plan.reach.written.forEach(table -> plan.writes.add(Access.whole(table, Access.Kind.CHANGE)));
    return plan;
  }

  List<Access> reads() {
    List<Access> known = reads;
    if (known == null) {
      known = reading.stream().flatMap(part -> part.get().stream()).toList();
      reads = known;
    }
    return known;
  }

  public Control control() {
    return control;
  }

  /** Says whether its result can depend on the database's rows. */
  public boolean isRead() {
    return !reading.isEmpty() || readsAny != null;
  }

  public boolean isWrite() {
    return !writes.isEmpty() || writesAny != null;
  }

  /**
   * Says whether a query of Molt's own can come before it, and leave the application none the
   * wiser.
   */
  public boolean startsWithRows() {
    return startsWithRows;
  }

  public boolean readsAnyTable() {
    return readsAny != null;
  }

  public boolean readsUncommitted() {
    return readsUncommitted;
  }

  /** Returns why it was not understood, or null if it was. */
  public @Nullable String problem() {
    return isWrite() ? writesAny : readsAny;
  }
}
