package dev.molt.internal.read;

import dev.molt.adapter.Hit;
import dev.molt.adapter.Key;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.Keys;
import dev.molt.internal.read.Admission.Permit;
import dev.molt.internal.read.Admission.Pressure;
import dev.molt.internal.read.Admission.Verdict;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Unavailable;
import dev.molt.internal.write.DefaultTransaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A list of reads with one blocking loader. It loads the keys whose leases it gets, and only then
 * waits for those that others are loading, so overlapping lists cannot wait for each other.
 */
public final class BulkRead {
  private final ReadPath path;
  private final ValueSpec spec;
  private final DefaultTransaction transaction;
  private final Role role;
  private final Function<Set<Object>, ? extends Map<?, ?>> loader;
  private final RunningCall around = RunningCall.onThisThread();
  private final CallerThread thread = new CallerThread();
  private final Map<Key, @Nullable Object> values = new HashMap<>();
  private final Admission admission;
  private int loaded;

  public BulkRead(
      ReadPath path,
      ValueSpec spec,
      DefaultTransaction transaction,
      Function<Set<Object>, ? extends Map<?, ?>> loader) {
    this.path = path;
    this.spec = spec;
    this.transaction = transaction;
    this.loader = loader;
    role = Role.of(spec, transaction);
    admission = new Admission(path, role, around);
  }

  /** Returns each key's value, which is null where there is none. */
  public Map<Key, @Nullable Object> getAll(Collection<? extends Key> keys) {
    round(round(keys, Read.Mode.CLAIM, false, () -> {}), Read.Mode.FOLLOW, true, () -> {});
    return values;
  }

  /**
   * Loads the keys that are missing and that nobody is loading, and returns those for which the
   * store gave no lease. {@code asked} runs once, when the store has answered for all keys.
   */
  public List<CacheKey> warm(Collection<CacheKey> keys, Runnable asked) {
    return round(keys, Read.Mode.WARM, true, asked);
  }

  public int loaded() {
    return loaded;
  }

  /** Returns the keys that need another round. {@code counted} keeps reads out of the figures. */
  private List<CacheKey> round(
      Collection<? extends Key> keys, Read.Mode mode, boolean counted, Runnable asked) {
    List<CacheKey> later = new ArrayList<>();
    List<Load> loads = new ArrayList<>();
    try {
      List<CompletableFuture<?>> window = new ArrayList<>();
      try {
        for (Key key : new LinkedHashSet<>(keys)) {
          Read read = new Read(path, (CacheKey) key, spec, transaction, around, role, mode);
          window.add(read.start(thread, counted).thenAccept(hit -> sort(read, hit, later, loads)));
          if (window.size() == RunningCall.WINDOW) {
            thread.await(Futures.all(window));
            window.clear();
          }
        }
      } finally {
        // Even after a failure, so that no lease is granted later and left behind.
        thread.await(Futures.all(window).whenComplete((all, failure) -> asked.run()));
      }
      List<Load> wanted =
          mode == Read.Mode.WARM ? loads.stream().filter(Load::canFill).toList() : loads;
      if (!wanted.isEmpty()) {
        later.addAll(admit(wanted, mode));
      }
      return later;
    } finally {
      loads.forEach(Load::abandon);
      admission.dropSpare();
    }
  }

  private void sort(Read read, Optional<Hit> hit, List<CacheKey> later, List<Load> loads) {
    hit.ifPresent(found -> values.put(read.key(), found.value()));
    read.loadIfAny().ifPresent(loads::add);
    if (read.isPostponed()) {
      later.add(read.key());
    }
  }

  /** One call of the loader takes one permit, however many keys it has. No lease waits for it. */
  private List<CacheKey> admit(List<Load> loads, Read.Mode mode) {
    Load outage =
        loads.stream().filter(load -> load.pressure == Pressure.OUTAGE).findFirst().orElse(null);
    Pressure pressure =
        admission.pressureOf(outage == null ? Unavailable.DECLINED : Unavailable.OUTAGE);
    Optional<Permit> permit = admission.tryAdmit(pressure);
    if (permit.isPresent()) {
      load(loads, permit.get());
      return List.of();
    }
    loads.forEach(Load::abandon);
    CacheKey waitingFor = (outage == null ? loads.get(0) : outage).read.key();
    CompletableFuture<Verdict> stop = thread.interruptibly(new CompletableFuture<>());
    if (thread.awaitAny(admission.await(pressure, waitingFor, stop)) == Verdict.REFUSED) {
      loads.forEach(load -> values.put(load.read.key(), load.read.overloaded().value()));
      return List.of();
    }
    return round(loads.stream().map(load -> load.read.key()).toList(), mode, true, () -> {});
  }

  private void load(List<Load> loads, Permit permit) {
    loads.get(0).admit(permit);
    Set<Object> missing = new LinkedHashSet<>();
    // Of two keys that are equal but print otherwise, the loader hears of only the first.
    List<Load> unasked =
        loads.stream().filter(load -> !missing.add(load.read.key().user())).toList();
    Supplier<Function<Object, @Nullable Object>> source =
        () -> {
          Map<?, ?> answers = loader.apply(missing);
          unasked.forEach(Load::veto);
          loaded += loads.size();
          return index(answers);
        };
    RunningCall call = RunningCall.serving(loads, around);
    var found = call.load(source, (answers, load) -> answers.apply(load.read.key().user()));
    for (int i = 0; i < loads.size(); i++) {
      values.put(loads.get(i).origin.key(), found.get(i));
    }
  }

  /**
   * The loader may answer {@code 1L} when asked for {@code 1}, or an equal key that prints
   * otherwise.
   */
  private Function<Object, @Nullable Object> index(Map<?, ?> found) {
    Keys keys = path.cache.keys;
    Map<Object, @Nullable Object> byText = new HashMap<>();
    found.forEach((key, value) -> byText.put(keys.identity(key), value));
    Map<Object, @Nullable Object> equal = new HashMap<>(found);
    return user -> byText.getOrDefault(keys.identity(user), equal.get(user));
  }
}
