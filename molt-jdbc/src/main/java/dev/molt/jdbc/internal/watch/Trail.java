package dev.molt.jdbc.internal.watch;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The latest reads of a thread, or of many. It knows when it has forgotten some. */
final class Trail {
  private static final int LENGTH = 128;

  private final Deque<Execution> latest = new ArrayDeque<>(4);
  private @Nullable Execution forgotten;

  synchronized void add(Execution read) {
    if (latest.size() == LENGTH) {
      Execution oldest = latest.removeFirst();
      forgotten = forgotten == null || oldest.atNanos - forgotten.atNanos > 0 ? oldest : forgotten;
    }
    latest.addLast(read);
  }

  /** Gives the reads since a time, and says whether those are all. */
  synchronized boolean since(long nanos, Collection<Execution> found) {
    for (Execution read : latest) {
      if (read.atNanos - nanos >= 0) {
        found.add(read);
      }
    }
    return forgotten == null || forgotten.atNanos - nanos < 0;
  }
}
