package dev.molt.torture.ledger;

import java.time.Duration;
import java.util.Locale;

/** A range of rows with its own cache, so that one kind of invalidation cannot hide another. */
public enum Table {
  /** Evicted, put and read in bulk. */
  PLAIN,
  CLEARED,
  /** Its keys start with {@code role:7:}, and go when the cache at {@code role:} is cleared. */
  NESTED,
  TAGGED,
  SCOPED,
  /** Has an entry for each locale, and refreshes them all the time. */
  VARIED,
  /** Has a near cache with a bound of its own, too small for all its rows. */
  NEAR,
  /** Has versioned JPA entities as its values, and the outbox behind every write. */
  ENTITY,
  /** Is read and written through R2DBC. */
  REACTIVE,
  /** Is read and written through MyBatis. */
  MAPPED,
  /** Is never invalidated, so that only the TTL ends an old value. */
  BRIEF;

  public static final int ROWS_EACH = 128;
  public static final int ROWS = ROWS_EACH * values().length;

  public static Table of(int id) {
    return values()[id / ROWS_EACH];
  }

  @SuppressWarnings("EnumOrdinal") // The rows are made anew for every run.
  public int id(int index) {
    return ordinal() * ROWS_EACH + index;
  }

  public String cache() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Says whether every write empties the cache, so that writes must be rare. */
  public boolean isOnlyCleared() {
    return this == CLEARED || this == NESTED;
  }

  public Duration ttl() {
    return Duration.ofSeconds(this == BRIEF ? 1 : 60);
  }
}
