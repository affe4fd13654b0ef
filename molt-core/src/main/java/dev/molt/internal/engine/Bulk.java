package dev.molt.internal.engine;

import dev.molt.internal.engine.Admission.Permit;
import dev.molt.internal.engine.Admission.Pressure;
import dev.molt.internal.store.Futures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One blocking bulk read. It loads the keys whose leases it gets, and only then waits for those
 * that others are loading, so overlapping batches cannot wait for each other.
 */
final class Bulk {
  /** Keys in flight at once, so that a huge batch cannot time itself or other callers out. */
  static final int WINDOW = 500;

  private final CacheContext cache;
  private final ReadPath readPath;
  private final Admission admission;
  private final WithoutLease withoutLease;
  private final Caller caller;
  private final Function<Set<Object>, ? extends Map<?, ?>> loader;
  private final CallerThread thread = new CallerThread();
  private final Map<Key, @Nullable Object> values = new HashMap<>();
  private int loaded;

  Bulk(
      CacheContext cache,
      ReadPath readPath,
      Admission admission,
      WithoutLease withoutLease,
      Caller caller,
      Function<Set<Object>, ? extends Map<?, ?>> loader) {
    this.cache = cache;
    this.readPath = readPath;
    this.admission = admission;
    this.withoutLease = withoutLease;
    this.caller = caller;
    this.loader = loader;
  }

  /** Returns each key's value, which is null where there is none. */
  Map<Key, @Nullable Object> getAll(Collection<Key> keys) {
    List<Key> remote = new ArrayList<>();
    for (Key key : new LinkedHashSet<>(keys)) {
      readPath
          .near(key, caller, true)
          .ifPresentOrElse(hit -> values.put(key, hit.value()), () -> remote.add(key));
    }
    List<Key> busy = round(remote, Call.Mode.CLAIM, () -> {});
    round(busy, Call.Mode.FOLLOW, () -> {});
    return values;
  }

  /**
   * Loads the keys that are missing and that nobody is loading, and returns those for which the
   * store gave no lease. {@code asked} runs once, when the store has answered for all keys.
   */
  List<Key> warm(Collection<Key> keys, Runnable asked) {
    return round(List.copyOf(new LinkedHashSet<>(keys)), Call.Mode.WARM, asked);
  }

  int loaded() {
    return loaded;
  }

  /** Returns the keys that need another round. */
  private List<Key> round(List<Key> keys, Call.Mode mode, Runnable asked) {
    List<Key> later = new ArrayList<>();
    List<Load> loads = new ArrayList<>();
    try {
      try {
        for (int from = 0; from < keys.size(); from += WINDOW) {
          lookUp(keys.subList(from, Math.min(from + WINDOW, keys.size())), mode, later, loads);
        }
      } finally {
        asked.run();
      }
      List<Load> wanted =
          mode == Call.Mode.WARM ? loads.stream().filter(Load::canFill).toList() : loads;
      if (!wanted.isEmpty()) {
        load(wanted);
      }
      return later;
    } finally {
      loads.forEach(Load::abandon);
    }
  }

  private void lookUp(List<Key> keys, Call.Mode mode, List<Key> later, List<Load> loads) {
    Busy retried = mode == Call.Mode.WARM ? Busy.NO_LEASE : Busy.ELSEWHERE;
    List<CompletableFuture<?>> window = new ArrayList<>(keys.size());
    for (Key key : keys) {
      Call call = new Call(key, caller, thread, mode);
      call.counted = mode != Call.Mode.CLAIM;
      window.add(
          readPath
              .lookUp(call)
              .thenAccept(
                  found -> {
                    if (found instanceof Hit hit) {
                      values.put(key, hit.value());
                    } else if (found instanceof Load load) {
                      loads.add(load);
                    } else if (found == retried) {
                      later.add(key);
                    }
                  }));
    }
    thread.await(Futures.all(window));
  }

  /** One call of the loader takes one permit, however many keys it has. */
  private void load(List<Load> loads) {
    Pressure pressure =
        loads.stream().map(load -> load.pressure).max(Comparator.naturalOrder()).orElseThrow();
    Optional<Permit> permit = thread.awaitAny(admission.admit(caller, pressure));
    if (permit.isEmpty()) {
      loads.forEach(load -> values.put(load.call.key, withoutLease.overloaded(load.call).value()));
      return;
    }
    Load first = loads.get(0).admitted(permit.get()).alsoHolding(loads);
    Set<Object> missing = new LinkedHashSet<>();
    // Of two keys that are equal but print otherwise, the loader hears of only the first.
    List<Load> unasked = loads.stream().filter(load -> !missing.add(load.call.key.user())).toList();
    loads.stream().skip(1).forEach(Load::begin);
    Map<?, ?> found;
    try {
      found = first.run(() -> loader.apply(missing));
    } catch (Throwable failure) {
      if (!serveInstead(loads, failure)) {
        throw failure;
      }
      return;
    }
    loaded += loads.size();
    unasked.forEach(Load::veto);
    fill(loads, found);
  }

  /** The loader may answer {@code 1L} when asked for {@code 1}, and those are one key. */
  private Map<Object, @Nullable Object> byText(Map<?, ?> found) {
    Map<Object, @Nullable Object> byText = new HashMap<>();
    found.forEach((key, value) -> byText.put(cache.keys.identity(key), value));
    return byText;
  }

  private boolean serveInstead(List<Load> loads, Throwable failure) {
    boolean all = true;
    for (Load load : loads) {
      Optional<Hit> instead = load.fail(failure);
      instead.ifPresent(hit -> values.put(load.call.key, hit.value()));
      all &= instead.isPresent();
    }
    return all;
  }

  private void fill(List<Load> loads, Map<?, ?> found) {
    Map<Object, @Nullable Object> byText = byText(found);
    Map<Object, @Nullable Object> equal = new HashMap<>(found);
    List<CompletableFuture<?>> window = new ArrayList<>();
    for (Load load : loads) {
      Object user = load.call.key.user();
      // The loader may also answer with a key that is equal but prints otherwise.
      Object value = byText.getOrDefault(cache.keys.identity(user), equal.get(user));
      values.put(load.call.key, value);
      if (caller.deferred() != null) {
        caller.deferred().accept(load.prepare(value));
        window.add(load.landed());
      } else {
        window.add(load.store(value));
      }
      if (window.size() == WINDOW) {
        thread.awaitAny(Futures.all(window));
        window.clear();
      }
    }
    loads.forEach(load -> load.landed().join());
  }
}
