package dev.molt.spring.internal.intercept;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Caller;
import dev.molt.internal.engine.Hit;
import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Load;
import dev.molt.spring.internal.cache.Read;
import dev.molt.spring.internal.tx.Outcome;
import dev.molt.spring.internal.tx.Situation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code Cacheable} side of one run: its caches are asked in turn, and all filled if none hit.
 */
final class Reads {
  private record Asked(Use use, Key key) {}

  private record Missed(Use use, Read read) {}

  private final Situation situation;
  private final List<Asked> asked;

  /** Replaced whole, because a cancel reads it from another thread. */
  private volatile List<Missed> missed = List.of();

  private volatile boolean closed;

  Reads(CachedCall call, Surroundings surroundings) {
    situation = surroundings.situation();
    asked = new ArrayList<>(call.reads.size());
    for (CachedCall.Wanted wanted : call.reads) {
      Use use = wanted.use().in(surroundings);
      asked.add(new Asked(use, wanted.keyFor(use)));
    }
  }

  Optional<Hit> lookUp() {
    for (Asked next : asked) {
      Read read = read(next);
      Optional<Hit> hit = note(next, read, read.lookUp());
      if (hit.isPresent()) {
        return hit;
      }
    }
    return Optional.empty();
  }

  CompletableFuture<Optional<Hit>> lookUpAsync() {
    CompletableFuture<Optional<Hit>> found = completedFuture(Optional.empty());
    for (Asked next : asked) {
      found =
          found.thenCompose(
              earlier -> {
                if (earlier.isPresent() || closed) {
                  return completedFuture(earlier);
                }
                Read read = read(next);
                return read.lookUpAsync().thenApply(hit -> note(next, read, hit));
              });
    }
    return found;
  }

  /** A caller that holds one lease while it asks for the next is nested, so it cannot deadlock. */
  private Read read(Asked next) {
    Caller caller =
        missed.isEmpty() ? next.use().caller() : next.use().caller().within(innermost());
    return new Read(next.use().engine(), next.key(), caller, situation);
  }

  private Load innermost() {
    return missed.get(missed.size() - 1).read().load();
  }

  private Optional<Hit> note(Asked next, Read read, Optional<Hit> hit) {
    if (hit.isPresent()) {
      // Spring does not copy a hit to the caches before it.
      missed.forEach(earlier -> earlier.read().load().veto());
      missed = List.of();
    } else {
      missed = Stream.concat(missed.stream(), Stream.of(new Missed(next.use(), read))).toList();
      if (closed) {
        read.abandon();
      }
    }
    return hit;
  }

  <T extends @Nullable Object> T run(Supplier<T> method) {
    return runFrom(0, method);
  }

  private <T extends @Nullable Object> T runFrom(int index, Supplier<T> method) {
    return index == missed.size()
        ? method.get()
        : missed.get(index).read().load().run(() -> runFrom(index + 1, method));
  }

  Nesting nesting(Nesting outer) {
    boolean bypassing = asked.stream().anyMatch(next -> next.use().caller().bypassing());
    return missed.isEmpty() ? outer : new Nesting(innermost(), bypassing);
  }

  /** Ends the loads that must not store the value, and returns the others. */
  List<Read> toFill(@Nullable Object value, Outcome outcome) {
    List<Read> fills = new ArrayList<>(missed.size());
    for (Missed one : missed) {
      if (!outcome.rolledBack() && one.use().operation().allowsStoring(value)) {
        fills.add(one.read());
      } else {
        one.read().load().veto();
      }
    }
    return fills;
  }

  Optional<Hit> fail(Throwable failure) {
    Optional<Hit> instead = Optional.empty();
    for (Missed one : missed) {
      Optional<Hit> own = one.read().load().fail(failure);
      instead = instead.or(() -> own);
    }
    return instead;
  }

  void close() {
    closed = true;
    missed.forEach(one -> one.read().abandon());
  }
}
