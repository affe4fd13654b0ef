package dev.molt.jdbc.internal.watch;

import dev.molt.jdbc.internal.sql.Sql;
import org.jspecify.annotations.Nullable;

/** One run of a statement that reads. Its facts are worked out only if a load needs them. */
final class Execution {
  final Shape shape;
  final Sql sql;

  /** When it ran, and since when its connection may have seen the database unchanged. */
  final long atNanos;

  final long viewNanos;
  private final @Nullable Object[] parameters;

  /** Whether it may have seen what was not committed. */
  boolean dirty;

  /** How many rows its result has shown so far. */
  int rows;

  Execution(Shape shape, Sql sql, @Nullable Object[] parameters, long atNanos, long viewNanos) {
    this.shape = shape;
    this.sql = sql;
    this.parameters = parameters;
    this.atNanos = atNanos;
    this.viewNanos = viewNanos;
  }

  Sql.Reads reads() {
    return sql.reads(parameters);
  }
}
