package dev.molt.internal.guard;

import dev.molt.internal.format.Name;
import dev.molt.internal.store.Invalidation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The invalidations that must be sent again, in the order in which they were made. It is not
 * thread-safe.
 *
 * <p>A failure can break the order of a {@link Batch}. So an invalidation that has overtaken a
 * failed one of another cache is repeated after it.
 */
final class Backlog {

  /** One invalidation. It waits for a repeat if no stripe is owed but it is still listed. */
  static final class Item {
    final Invalidation invalidation;
    long owed;
    boolean repeat;
    private volatile boolean landed;
    private volatile @Nullable Item widenedTo;

    Item(Invalidation invalidation, long owed, boolean repeat) {
      this.invalidation = invalidation;
      this.owed = owed;
      this.repeat = repeat;
    }

    boolean hasLanded() {
      Item latest = this;
      for (Item next = widenedTo; next != null; next = next.widenedTo) {
        latest = next;
      }
      return latest.landed;
    }

    Invalidation stillOwed() {
      return invalidation.in(owed);
    }
  }

  private final int capacity;
  private final Set<Name> failedCaches = new HashSet<>();
  private List<Item> items = new ArrayList<>();

  Backlog(int capacity) {
    this.capacity = capacity;
  }

  int size() {
    return items.size();
  }

  /** Takes note of a first attempt. Returns true if the backlog overflowed and was widened. */
  boolean add(
      Invalidation invalidation, long failedStripes, boolean wasBehind, Consumer<Item> kept) {
    // Even an attempt that timed out may have run.
    boolean overtook = wasBehind || isBehindAnother(invalidation);
    if (failedStripes != 0) {
      failedCaches.add(invalidation.parent());
    }
    if (failedStripes != 0 || overtook) {
      Item item = new Item(invalidation, failedStripes, overtook);
      items.add(item);
      kept.accept(item);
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
    Map<Name, Item> clears = new LinkedHashMap<>();
    for (Item item : items) {
      item.invalidation
          .widened()
          .map(wide -> new Item(wide, item.owed, false))
          .ifPresent(wide -> clears.merge(wide.invalidation.name(), wide, Backlog::union));
    }
    // A key of another library has no wider form, so it never counts as landed.
    items.forEach(
        item ->
            item.widenedTo =
                item.invalidation.widened().map(wide -> clears.get(wide.name())).orElse(null));
    items = new ArrayList<>(clears.values());
    // The order among the caches is lost, so each clear is repeated after all have landed.
    items.forEach(item -> item.repeat = clears.size() > 1);
  }

  private static Item union(Item a, Item b) {
    long stripes = a.invalidation.stripes() | b.invalidation.stripes();
    // A clear of plain keys is followed by a sweep, which a widened evict must not cause or lose.
    Invalidation stronger =
        b.invalidation.sweptPrefix().isPresent() ? b.invalidation : a.invalidation;
    return new Item(stronger.in(stripes), a.owed | b.owed, false);
  }

  /** Returns what to send next: what is owed and can be reached, or else the repeats. */
  List<Item> due(Predicate<Invalidation> reachable, int most) {
    if (owed().findAny().isEmpty()) {
      for (Item item : items) {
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
  void settle(List<Item> sent) {
    Set<Item> round = new HashSet<>(sent);
    failedCaches.clear();
    for (Item item : items) {
      item.repeat |= round.contains(item) && isBehindAnother(item.invalidation);
      if (item.owed != 0) {
        failedCaches.add(item.invalidation.parent());
      }
    }
    items.forEach(item -> item.landed = item.owed == 0 && !item.repeat);
    items.removeIf(item -> item.landed);
  }

  Stream<Invalidation> owed() {
    return items.stream().filter(item -> item.owed != 0).map(Item::stillOwed);
  }
}
