package dev.molt.internal.guard;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the unacknowledged invalidations that cover an address. Readers take no lock. */
final class Coverage {
  /** The tickets whose first attempt is under way, or waiting for its turn. */
  private final Map<Name, List<Ticket>> inFlight = new ConcurrentHashMap<>();

  private volatile Map<Name, Long> failed = new ConcurrentHashMap<>();

  boolean isEmpty() {
    // An invalidation joins the failed ones before its attempt ends, so this order misses none.
    return inFlight.isEmpty() && failed.isEmpty();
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
    failed.merge(invalidation.name(), invalidation.stripes(), (a, b) -> a | b);
  }

  /** Replaces all failed invalidations in one step. The journal's lock is held. */
  void setFailed(Stream<Invalidation> all) {
    failed =
        all.collect(
            Collectors.toConcurrentMap(Invalidation::name, Invalidation::stripes, (a, b) -> a | b));
  }

  /** Returns the first attempts that cover the address. */
  List<CompletableFuture<?>> attemptsOn(Address address) {
    List<CompletableFuture<?>> found = new ArrayList<>(0);
    for (Name name : address.names()) {
      for (Ticket ticket : inFlight.getOrDefault(name, List.of())) {
        if ((ticket.invalidation.stripes() & Stripes.only(address.stripe())) != 0) {
          found.add(ticket.attempted);
        }
      }
    }
    return found;
  }

  boolean hasFailedOn(Address address) {
    Map<Name, Long> now = failed;
    long stripe = Stripes.only(address.stripe());
    return !now.isEmpty()
        && address.names().stream().anyMatch(name -> (now.getOrDefault(name, 0L) & stripe) != 0);
  }
}
