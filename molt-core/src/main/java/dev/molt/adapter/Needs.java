package dev.molt.adapter;

import java.util.function.BooleanSupplier;

/** Takes the {@link Facts} that one cache's value was built from. */
public interface Needs {
  /** Returns the name of the cache. */
  String cache();

  /** Returns the facts of the cache's Molt. */
  Facts facts();

  /**
   * Makes the value depend on a fact as it was at the given time.
   *
   * @param id the id that the fact must still have, or 0 for any
   */
  void add(String fact, long sinceNanos, long id);

  /** Makes the value depend on every fact. */
  void addAll(long sinceNanos);

  /** Keeps the value, and all that are built from it, from being stored or shared. */
  void refuse();

  /**
   * Says that the value shows its transaction's own writes. Only that transaction may use it again,
   * and only while the condition holds.
   */
  void keepPrivate(BooleanSupplier unchanged);
}
