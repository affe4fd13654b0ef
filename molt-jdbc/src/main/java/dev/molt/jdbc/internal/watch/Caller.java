package dev.molt.jdbc.internal.watch;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one thread has lately done to the databases. Only that thread uses it. */
final class Caller {
  final Trail reads = new Trail();

  /** How many scopes say that it does no work for another thread's load. */
  int apart;

  /** How many cached reads it has begun. */
  long cachedReads;

  /** Goes up whenever what it sees of its own writes may change. */
  long changes;

  private final Set<Link> writing = new HashSet<>(2);

  /** When it last ran a statement that writes. */
  final LastTime wrote = new LastTime();

  /** When it last got data in a way that Molt could not follow. */
  final LastTime readUnseen = new LastTime();

  static final class LastTime {
    private boolean ever;
    private long nanos;

    void isNow() {
      ever = true;
      nanos = System.nanoTime();
    }

    boolean isSince(long start) {
      return ever && nanos - start >= 0;
    }
  }

  /** Says whether its session may hold data that no read in the trail accounts for. */
  boolean hasBlindSpotSince(long nanos) {
    return wrote.isSince(nanos) || readUnseen.isSince(nanos);
  }

  void wroteOn(Link link) {
    changes++;
    writing.removeIf(other -> other.pending() == null);
    writing.add(link);
  }

  /** Returns the facts that it has changed and not committed, or null. */
  @Nullable Predicate<String> uncommitted() {
    if (writing.isEmpty()) {
      return null;
    }
    writing.removeIf(link -> link.pending() == null);
    List<Changed> all = writing.stream().map(Link::pending).filter(Objects::nonNull).toList();
    return all.isEmpty() ? null : fact -> all.stream().anyMatch(changed -> changed.reaches(fact));
  }
}
