package dev.molt.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One statement text: its plan, and the values that the text itself holds. */
public final class Sql {
  /** A fact that a read needs only if its result has fewer rows than this. */
  public record UnlessFound(String fact, int rows) {}

  /** What one execution has read. */
  public static final class Reads {
    public final Set<String> facts = new HashSet<>();

    /** Says the same for people, without values. */
    public final List<String> labels = new ArrayList<>(2);

    public @Nullable UnlessFound unlessFound;

    /** Says whether any of its facts passes a test. */
    public boolean anyMatch(Predicate<String> test) {
      return facts.stream().anyMatch(test) || (unlessFound != null && test.test(unlessFound.fact));
    }
  }

  public final Plan plan;
  private final List<@Nullable Object> slots;

  Sql(Plan plan, List<@Nullable Object> slots) {
    this.plan = plan;
    this.slots = slots;
  }

  public Reads reads(@Nullable Object[] parameters) {
    Reads reads = new Reads();
    plan.reads().forEach(access -> access.read(slot -> valueOf(slot, parameters), reads));
    return reads;
  }

  /** Adds what one execution writes. */
  public void writeTo(Writes writes, @Nullable Object[] parameters) {
    if (plan.writesAny != null) {
      writes.addEverything(plan);
    }
    for (Access access : plan.writes) {
      writes.add(access, slot -> valueOf(slot, parameters), plan);
    }
  }

  /** Adds what a change through its updatable result may write. */
  public void writeResultTo(Writes writes) {
    new Sql(plan.ofUpdatedResult(), List.of()).writeTo(writes, new Object[0]);
  }

  private @Nullable Object valueOf(int slot, @Nullable Object[] parameters) {
    Object value = slot < slots.size() ? slots.get(slot) : null;
    if (value instanceof Text.Parameter parameter) {
      return parameter.index() < parameters.length ? parameters[parameter.index()] : null;
    }
    return value;
  }
}
