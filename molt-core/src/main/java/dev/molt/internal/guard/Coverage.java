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
import java.util.stream.Stream;

/** Finds the unacknowledged invalidations that cover an address. Readers take no lock. */
final class Coverage {

  /** A first attempt, under way or waiting for its turn. */
  record Attempt(Invalidation invalidation, CompletableFuture<?> ended) {}

  private final Map<Name, List<Attempt>> inFlight = new ConcurrentHashMap<>();
  private volatile Map<Name, Long> failed = new ConcurrentHashMap<>();

  boolean isEmpty() {
    // An invalidation joins the failed ones before its attempt ends, so this order misses none.
    return inFlight.isEmpty() && failed.isEmpty();
  }

  Attempt begin(Invalidation invalidation) {
    Attempt attempt = new Attempt(invalidation, new CompletableFuture<>());
    inFlight.merge(
        invalidation.name(),
        List.of(attempt),
        (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
    return attempt;
  }

  void end(Attempt attempt) {
    inFlight.computeIfPresent(
        attempt.invalidation.name(),
        (name, old) -> {
          List<Attempt> rest = old.stream().filter(other -> !other.equals(attempt)).toList();
          return rest.isEmpty() ? null : rest;
        });
    attempt.ended.complete(null);
  }

  List<? extends CompletableFuture<?>> attempts() {
    return inFlight.values().stream().flatMap(List::stream).map(Attempt::ended).toList();
  }

  /** Adds a failed invalidation. The journal's lock is held. */
  void addFailed(Invalidation invalidation) {
    add(failed, invalidation);
  }

  /** Replaces all failed invalidations in one step. The journal's lock is held. */
  void setFailed(Stream<Invalidation> invalidations) {
    Map<Name, Long> next = new ConcurrentHashMap<>();
    invalidations.forEach(invalidation -> add(next, invalidation));
    failed = next;
  }

  private static void add(Map<Name, Long> to, Invalidation invalidation) {
    to.merge(invalidation.name(), invalidation.stripes(), (a, b) -> a | b);
  }

  /** Returns the first attempts under way that cover the address. */
  List<CompletableFuture<?>> attemptsOn(Address address) {
    List<CompletableFuture<?>> found = new ArrayList<>(0);
    for (int i = -1; i < address.tokens().size(); i++) {
      for (Attempt attempt : inFlight.getOrDefault(name(address, i), List.of())) {
        if ((attempt.invalidation.stripes() & Stripes.only(address.stripe())) != 0) {
          found.add(attempt.ended);
        }
      }
    }
    return found;
  }

  boolean hasFailedOn(Address address) {
    Map<Name, Long> now = failed;
    for (int i = -1; i < address.tokens().size(); i++) {
      if ((now.getOrDefault(name(address, i), 0L) & Stripes.only(address.stripe())) != 0) {
        return true;
      }
    }
    return false;
  }

  private static Name name(Address address, int index) {
    return index < 0 ? address.entry() : address.tokens().get(index);
  }
}
