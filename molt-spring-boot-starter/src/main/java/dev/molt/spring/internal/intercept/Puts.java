package dev.molt.spring.internal.intercept;

import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Put;
import dev.molt.spring.internal.tx.Change;
import dev.molt.spring.internal.tx.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@code CachePut} side of one run. Each put takes its lease before the method runs, so that
 * two racing writers cannot leave the older value (P2).
 */
final class Puts {
  private record Leased(Use use, Key key, Put put) {}

  private final CachedCall call;
  private final List<Use> uses;
  private final List<Use> expected;
  private final List<Leased> leased = new ArrayList<>(0);
  private long startNanos;

  Puts(CachedCall call, Surroundings surroundings) {
    this.call = call;
    boolean none = call.puts.isEmpty();
    uses =
        none ? List.of() : call.puts.stream().map(use -> use.in(surroundings).checked()).toList();
    expected = none ? List.of() : uses.stream().filter(call::mayApply).toList();
  }

  List<Use> uses() {
    return uses;
  }

  boolean areExpected() {
    return !expected.isEmpty();
  }

  void begin() {
    startNanos = System.nanoTime();
    for (Use use : expected) {
      guessKey(use).ifPresent(key -> leased.add(new Leased(use, key, begin(use, key))));
    }
  }

  /** Spring evaluates the key after the method, which may be what gives an entity its id. */
  private Optional<Key> guessKey(Use use) {
    if (Expressions.needsResult(use.operation().definition().getKey())) {
      return Optional.empty();
    }
    try {
      return Optional.of(use.key(use.operation().key(null), call.tags(Expressions.NO_RESULT)));
    } catch (RuntimeException notYetKnown) {
      return Optional.empty();
    }
  }

  /** Evaluates the expressions. Getting a change from the list encodes its value. */
  List<Supplier<Change>> finish(@Nullable Object value, Outcome outcome) {
    List<Supplier<Change>> changes = new ArrayList<>(uses.size());
    for (Use use : uses) {
      Operation operation = use.operation();
      if (operation.applies(value) && operation.allowsStoring(value)) {
        Key key = use.key(operation.key(value), call.tags(value));
        changes.add(
            () ->
                outcome.rolledBack()
                    ? Change.evict(use.engine(), key)
                    : Change.put(use.engine(), putOf(use, key).prepare(value)));
      }
    }
    return changes;
  }

  /** Equal keys may still differ in their tags. */
  private static boolean isSame(Key a, Key b) {
    return a.equals(b) && a.address().tokens().equals(b.address().tokens());
  }

  private Put putOf(Use use, Key key) {
    return leased.stream()
        .filter(early -> early.use().equals(use) && isSame(early.key(), key))
        .map(Leased::put)
        .findFirst()
        .orElseGet(() -> begin(use, key));
  }

  /** The lease is not waited for, so Redis may grant it late. Marks since the start count too. */
  private Put begin(Use use, Key key) {
    return use.asStore()
        ? use.engine().beginLastWinsPut(key, use.caller())
        : use.engine().beginPut(key, use.caller().seeingSourceAsOf(startNanos));
  }
}
