package dev.molt.internal.guard;

import dev.molt.internal.format.Name;
import dev.molt.internal.store.Invalidation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The invalidations that must be sent again, in the order in which they were made. It is not
 * thread-safe.
 *
 * <p>A failure can break the order of a batch. So an invalidation that has overtaken a failed one
 * of another cache is repeated after it.
 */
final class Backlog {

  private final int capacity;
  private final Set<Name> failedCaches = new HashSet<>();
  private List<Ticket> items = new ArrayList<>();

  Backlog(int capacity) {
    this.capacity = capacity;
  }

  int size() {
    return items.size();
  }

  /** Takes note of a first attempt. Returns true if the backlog overflowed and was widened. */
  boolean add(Ticket item, boolean wasBehind) {
    // Even an attempt that timed out may have run.
    item.repeat = wasBehind || isBehindAnother(item.invalidation);
    item.landed = item.owed == 0 && !item.repeat;
    if (item.owed != 0) {
      failedCaches.add(item.invalidation.parent());
    }
    if (!item.landed) {
      items.add(item);
    }
    if (items.size() <= capacity) {
      return false;
    }
    widen();
    return true;
  }

  boolean isBehindAnother(Invalidation invalidation) {
    return failedCaches.size() > (failedCaches.contains(invalidation.parent()) ? 1 : 0);
  }

  /** Replaces everything by one clear for each cache, of just the stripes that were touched. */
  private void widen() {
    Map<Name, Ticket> clears = new LinkedHashMap<>();
    for (Ticket item : items) {
      item.invalidation
          .widened()
          .map(wide -> new Ticket(wide, item.owed))
          .ifPresent(wide -> clears.merge(wide.invalidation.name(), wide, Backlog::union));
    }
    // A key of another library has no wider form, so it never counts as landed.
    for (Ticket item : items) {
      item.invalidation.widened().ifPresent(wide -> item.widenedTo = clears.get(wide.name()));
    }
    items = new ArrayList<>(clears.values());
    // The order among the caches is lost, so each clear is repeated after all have landed.
    items.forEach(item -> item.repeat = clears.size() > 1);
  }

  private static Ticket union(Ticket a, Ticket b) {
    long stripes = a.invalidation.stripes() | b.invalidation.stripes();
    // A clear of plain keys is followed by a sweep, which a widened evict must not cause or lose.
    Invalidation stronger =
        b.invalidation.sweptPrefix().isPresent() ? b.invalidation : a.invalidation;
    return new Ticket(stronger.in(stripes), a.owed | b.owed);
  }

  /** Returns what to send next: what is owed and can be reached, or else the repeats. */
  List<Ticket> due(Predicate<Invalidation> reachable, int most) {
    if (owed().findAny().isEmpty()) {
      for (Ticket item : items) {
        item.owed = item.invalidation.stripes();
        item.repeat = false;
      }
    }
    return items.stream()
        .filter(item -> item.owed != 0 && reachable.test(item.stillOwed()))
        .limit(most)
        .toList();
  }

  /** Drops what has landed, after a round has updated the items that it sent. */
  void settle(List<Ticket> sent) {
    Set<Ticket> round = new HashSet<>(sent);
    failedCaches.clear();
    for (Ticket item : items) {
      item.repeat |= round.contains(item) && isBehindAnother(item.invalidation);
      if (item.owed != 0) {
        failedCaches.add(item.invalidation.parent());
      }
    }
    items.forEach(item -> item.landed = item.owed == 0 && !item.repeat);
    items.removeIf(item -> item.landed);
  }

  Stream<Invalidation> owed() {
    return items.stream().filter(item -> item.owed != 0).map(Ticket::stillOwed);
  }
}
