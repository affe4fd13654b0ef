package dev.molt.spring.internal.tx;

import org.jspecify.annotations.Nullable;

/**
 * What a thread holds of the database apart from a transaction.
 *
 * @param snapshotNanos the thread may see the database as it was then; null if it sees it as it is
 */
record Held(@Nullable Long snapshotNanos, boolean connected) {
  static final Held NOTHING = new Held(null, false);

  /** Such a session answers a repeated query with the rows that it got the first time. */
  static boolean isOfMyBatis(Object resource) {
    return resource.getClass().getName().equals("org.mybatis.spring.SqlSessionHolder");
  }

  Held connection() {
    return new Held(snapshotNanos, true);
  }

  Held view(long sinceNanos) {
    return snapshotNanos != null && snapshotNanos - sinceNanos <= 0
        ? this
        : new Held(sinceNanos, connected);
  }
}
