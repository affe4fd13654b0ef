package dev.molt.internal.guard;

import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Invalidation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Finds the unacknowledged invalidations that cover an entry or its dependencies. Readers take no
 * lock.
 */
final class Coverage {
  /** The tickets whose first attempt is under way, or waiting for its turn. */
  private final Map<Name, List<Ticket>> inFlight = new ConcurrentHashMap<>();

  /** The stripes that have failed, by name, and by parent for wide dependencies. */
  private record Failed(Map<Name, Long> byName, Map<Name, Long> byParent) {
    Failed() {
      this(new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
    }

    void add(Invalidation invalidation) {
      byParent.merge(invalidation.parent(), invalidation.stripes(), (a, b) -> a | b);
      byName.merge(invalidation.name(), invalidation.stripes(), (a, b) -> a | b);
    }
  }

  private volatile Failed failed = new Failed();

  boolean isEmpty() {
    // An invalidation joins the failed ones before its attempt ends, so this order misses none.
    return inFlight.isEmpty() && failed.byName.isEmpty();
  }

  void begin(Ticket ticket) {
    inFlight.merge(
        ticket.invalidation.name(),
        List.of(ticket),
        (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
  }

  void end(Ticket ticket) {
    inFlight.computeIfPresent(
        ticket.invalidation.name(),
        (name, old) ->
            old.size() == 1 ? null : old.stream().filter(other -> other != ticket).toList());
    ticket.attempted.complete(null);
  }

  List<? extends CompletableFuture<?>> attempts() {
    return inFlight.values().stream().flatMap(List::stream).map(one -> one.attempted).toList();
  }

  /** Adds a failed invalidation. The journal's lock is held. */
  void addFailed(Invalidation invalidation) {
    failed.add(invalidation);
  }

  /** Replaces all failed invalidations in one step. The journal's lock is held. */
  void setFailed(Stream<Invalidation> all) {
    Failed next = new Failed();
    all.forEach(next::add);
    failed = next;
  }

  /** Returns the first attempts that cover any of these. */
  List<CompletableFuture<?>> attemptsOn(List<Dependency> all) {
    List<CompletableFuture<?>> found = new ArrayList<>(0);
    Map<Name, Long> wide = new HashMap<>(0);
    for (Dependency on : all) {
      long stripe = Stripes.only(on.stripe());
      if (on.wide()) {
        wide.merge(on.parent(), stripe, (a, b) -> a | b);
      }
      for (Ticket ticket : inFlight.getOrDefault(on.name(), List.of())) {
        if ((ticket.invalidation.stripes() & stripe) != 0) {
          found.add(ticket.attempted);
        }
      }
    }
    if (!wide.isEmpty()) {
      inFlight.values().stream()
          .flatMap(List::stream)
          .filter(
              one ->
                  (one.invalidation.stripes() & wide.getOrDefault(one.invalidation.parent(), 0L))
                      != 0)
          .forEach(one -> found.add(one.attempted));
    }
    return found;
  }

  boolean hasFailedOn(List<Dependency> all) {
    Failed now = failed;
    return !now.byName.isEmpty()
        && all.stream()
            .anyMatch(
                on ->
                    ((on.wide() ? now.byParent : now.byName).getOrDefault(on.name(), 0L)
                            & Stripes.only(on.stripe()))
                        != 0);
  }
}
