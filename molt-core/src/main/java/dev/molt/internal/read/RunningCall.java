package dev.molt.internal.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.molt.adapter.Change;
import dev.molt.adapter.Hit;
import dev.molt.adapter.Intent;
import dev.molt.adapter.Outbox;
import dev.molt.adapter.Put;
import dev.molt.adapter.Receipt;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.ValueSpec;
import dev.molt.adapter.Watcher;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.depend.Claims;
import dev.molt.internal.depend.Gathering;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.internal.write.LeasedPut;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of the application's code, with the loads that it serves. Every load ends here, whether
 * its caller blocks or not, and for one key or for many.
 *
 * <p>Calls nest, on a thread or as an adapter passes them on. A nested read never waits for a lease
 * or a permit that a call around it holds, and a rollback or a degraded answer keeps all calls
 * around it from storing. The innermost call that loads gathers what the nested reads return.
 */
public final class RunningCall implements SourceCall {
  /** Stands for "no call". It is the outermost of every chain, and never changes. */
  public static final RunningCall NONE = new RunningCall();

  /** Fills in flight at once, so that a huge bulk read cannot time other callers out. */
  static final int WINDOW = 500;

  /** All Molts share it, because one transaction or one loader can use several. */
  private static final ThreadLocal<RunningCall> INNERMOST = new ThreadLocal<>();

  private record Wanted(Read read, Predicate<@Nullable Object> stores) {}

  private record Putting(LeasedPut put, Claims claims) {}

  private final DefaultTransaction transaction;
  private final RunningCall outer;
  private final List<Wanted> wanted = new ArrayList<>(1);
  private final List<Object> changesAndPuts = new ArrayList<>(0);
  private final Queue<Consumer<Receipt>> rows = new ConcurrentLinkedQueue<>();

  /** Replaced whole, because a cancel and nested calls read it from other threads. */
  private volatile List<Load> loads = List.of();

  private volatile @Nullable Intent intent;

  /** The outer call's, until this one runs code whose result it will store. */
  private volatile @Nullable Gathering gathering;

  private final List<OpenCache> putCaches = new ArrayList<>(0);
  private volatile @Nullable Gathering ownGathering;

  private volatile boolean bypassing;
  private volatile boolean committed;
  private volatile boolean distrusted;
  private volatile boolean unstored;
  private volatile boolean closed;

  /** Whether its caller has left with an expired value, so that only the load's own end counts. */
  private volatile boolean outlastsCaller;

  private boolean joins;

  private RunningCall() {
    transaction = DefaultTransaction.NONE;
    outer = this;
  }

  public RunningCall(DefaultTransaction transaction, RunningCall outer) {
    this.transaction = transaction;
    this.outer = outer;
    bypassing = outer.bypassing;
    gathering = outer.gathering;
  }

  /** Returns a call for loads that have been looked up already. */
  public static RunningCall serving(List<Load> loads, RunningCall outer) {
    RunningCall call = new RunningCall(loads.get(0).origin.transaction(), outer);
    call.loads = loads;
    return call;
  }

  public static RunningCall onThisThread() {
    return requireNonNullElse(INNERMOST.get(), NONE);
  }

  /** Runs code whose cached reads on this thread all go to the source, and store nothing. */
  public static <T extends @Nullable Object> T bypass(Supplier<T> code) {
    RunningCall call = new RunningCall(DefaultTransaction.NONE, onThisThread());
    call.bypassing = true;
    return call.run(code);
  }

  /** Returns what a read in this call must tell of its value, if a load around it wants to know. */
  @Nullable Gathering tracking() {
    Gathering current = Gathering.open(gathering);
    return current != null && current.hearsReads() ? current : null;
  }

  /** Makes the value of the innermost load depend on a tag. With no load it does nothing. */
  public void dependOnTag(String tag) {
    Gathering current = Gathering.open(gathering);
    if (current != null) {
      current.tag(tag);
    }
  }

  @Override
  public Watcher.@Nullable Reading reading() {
    Gathering current = Gathering.open(gathering);
    return current == null ? null : current.reading();
  }

  /** Runs code whose reads on this thread count for a gathering. */
  static <T extends @Nullable Object> T within(Gathering own, Supplier<T> code) {
    RunningCall call = new RunningCall(DefaultTransaction.NONE, onThisThread());
    call.gathering = own;
    return call.run(code);
  }

  /** Says that the result will be put in this cache. */
  public void expectPut(OpenCache cache) {
    putCaches.add(cache);
  }

  @Override
  public Runnable carry(Runnable task) {
    if (Gathering.open(gathering) == null) {
      return task;
    }
    return () -> {
      Runnable leave = carryHere();
      try {
        task.run();
      } finally {
        leave.run();
      }
    };
  }

  /** The thread gets nothing else of this call, because its work may outlast it. */
  @Override
  public Runnable carryHere() {
    RunningCall before = INNERMOST.get();
    RunningCall carried = new RunningCall(DefaultTransaction.NONE, onThisThread());
    Gathering own = Gathering.open(gathering);
    if (own != null) {
      carried.gathering = own;
      INNERMOST.set(carried);
    }
    return () -> INNERMOST.set(before);
  }

  /** Adds a read, whose miss stores the result if {@code stores} accepts that. */
  public void read(
      ReadPath path, CacheKey key, ValueSpec spec, Predicate<@Nullable Object> stores) {
    add(path.read(key, spec, transaction, this), stores);
  }

  void add(Read read, Predicate<@Nullable Object> stores) {
    wanted.add(new Wanted(read, stores));
  }

  @Override
  public Optional<Hit> lookUp() {
    for (Wanted next : wanted) {
      Optional<Hit> hit = note(next.read, next.read.lookUp());
      if (hit.isPresent()) {
        return hit;
      }
    }
    return Optional.empty();
  }

  @Override
  public CompletableFuture<Optional<Hit>> lookUpAsync() {
    return inTurn(Read::lookUpAsync);
  }

  @Override
  public CompletableFuture<Optional<Hit>> lookUpHere() {
    Thread caller = Thread.currentThread();
    return inTurn(
        read -> caller.equals(Thread.currentThread()) ? read.lookUpHere() : read.lookUpAsync());
  }

  private CompletableFuture<Optional<Hit>> inTurn(
      Function<Read, CompletableFuture<Optional<Hit>>> ask) {
    CompletableFuture<Optional<Hit>> found = completedFuture(Optional.empty());
    for (Wanted next : wanted) {
      Supplier<CompletableFuture<Optional<Hit>>> asking =
          () -> ask.apply(next.read).thenApply(hit -> note(next.read, hit));
      found =
          found.thenCompose(hit -> hit.isPresent() || closed ? completedFuture(hit) : asking.get());
    }
    return found;
  }

  private Optional<Hit> note(Read read, Optional<Hit> hit) {
    if (hit.isPresent()) {
      // A hit is not copied to the caches before it.
      loads.forEach(Load::veto);
      loads = List.of();
    } else {
      loads = Stream.concat(loads.stream(), Stream.of(read.load())).toList();
      if (closed) {
        close();
      }
    }
    return hit;
  }

  @Override
  public @Nullable Object get(Supplier<? extends @Nullable Object> loader) {
    Optional<Hit> hit = lookUp();
    return hit.isPresent() ? hit.get().value() : loadWithinSoftTimeout(loader);
  }

  /**
   * Does what {@link #load} does, on another thread if the caller may leave with an expired value.
   */
  public @Nullable Object loadWithinSoftTimeout(Supplier<? extends @Nullable Object> loader) {
    return mayLeaveLoad()
        ? runElsewhere(() -> load(loader), UnaryOperator.identity(), () -> true, Hit::value)
        : load(loader);
  }

  @Override
  public boolean hasSoftTimeout() {
    return loads.size() == 1 && loads.get(0).read.hasExpiredValue() && !transaction.isActive();
  }

  /** The loads around this one belong to the caller's thread. */
  @Override
  public boolean mayLeaveLoad() {
    return hasSoftTimeout() && !outer.isLoading() && loads.get(0).canFill();
  }

  @Override
  public <T extends @Nullable Object> T runElsewhere(
      Supplier<T> rest,
      UnaryOperator<Runnable> context,
      BooleanSupplier sameScopes,
      Function<Hit, T> expired) {
    CompletableFuture<Supplier<T>> outcome =
        SoftTimeout.startElsewhere(loads.get(0), rest, context, sameScopes);
    return this.<Supplier<T>>withinSoftTimeout(outcome, hit -> () -> expired.apply(hit))
        .join()
        .get();
  }

  @Override
  public <T extends @Nullable Object> CompletableFuture<T> withinSoftTimeout(
      CompletableFuture<T> work, Function<Hit, T> expired) {
    if (!hasSoftTimeout()) {
      return work;
    }
    return SoftTimeout.race(
        loads.get(0),
        work,
        hit -> {
          outlastsCaller = true;
          var unused =
              work.whenComplete(
                  (value, failure) -> {
                    outlastsCaller = false;
                    close();
                  });
          return expired.apply(hit);
        });
  }

  /** Runs a blocking loader whose result is the value. */
  public @Nullable Object load(Supplier<? extends @Nullable Object> loader) {
    return load(loader, (value, load) -> value).get(0);
  }

  /** Runs a blocking loader, ends the loads by its outcome, and returns the value of each. */
  <T extends @Nullable Object> List<@Nullable Object> load(
      Supplier<T> loader, BiFunction<T, Load, @Nullable Object> valueOf) {
    List<@Nullable Object> values = new ArrayList<>(loads.size());
    try {
      T result;
      try {
        result = run(loader);
      } catch (Throwable failure) {
        List<Optional<Hit>> instead = fail(failure);
        if (instead.contains(Optional.<Hit>empty())) {
          throw failure;
        }
        instead.forEach(hit -> values.add(hit.orElseThrow().value()));
        return values;
      }
      vetoUnwanted(result);
      List<CompletableFuture<?>> landing = new ArrayList<>();
      for (Load load : loads) {
        values.add(valueOf.apply(result, load));
        load.learnClaims(values.get(values.size() - 1));
        CompletableFuture<?> fill = load.fill(values.get(values.size() - 1), false);
        if (values.size() % WINDOW == 0) {
          fill.join();
        }
        landing.add(load.landed(fill));
      }
      landing.forEach(CompletableFuture::join);
      return values;
    } finally {
      close();
    }
  }

  @Override
  public CompletableFuture<@Nullable Object> getAsync(
      Supplier<? extends CompletionStage<?>> loader) {
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    var unused = result.whenComplete((value, failure) -> close());
    var found =
        lookUpAsync()
            .thenCompose(
                hit -> hit.isPresent() || closed ? completedFuture(hit) : loadAsync(loader));
    relay(found.thenApply(hit -> hit.map(Hit::value).orElse(null)), result);
    return result;
  }

  @Override
  public <T extends @Nullable Object> void relay(
      CompletableFuture<? extends T> outcome, CompletableFuture<T> result) {
    var unused =
        outcome.whenComplete(
            (value, failure) -> outer.carry(() -> Futures.relay(outcome, result)).run());
  }

  private CompletableFuture<Optional<Hit>> loadAsync(
      Supplier<? extends CompletionStage<?>> loader) {
    // The loader's future may complete on an event loop, where no codec may run.
    Executor workers = loads.get(0).origin.cache().scheduler.workers();
    var loaded = completedFuture(loader).thenCompose(started -> run(started).thenApply(Hit::new));
    return withinSoftTimeout(
        loaded
            .handle((hit, failure) -> failure)
            .thenComposeAsync(failure -> end(loaded, failure), workers),
        Optional::of);
  }

  private CompletableFuture<Optional<Hit>> end(
      CompletableFuture<Hit> loaded, @Nullable Throwable failure) {
    if (failure == null) {
      return returned(loaded.join().value(), true)
          .thenCombine(loaded, (landed, hit) -> Optional.of(hit));
    }
    Optional<Hit> instead = threw(Futures.causeOf(failure));
    return instead.isPresent() ? completedFuture(instead) : failedFuture(failure);
  }

  @Override
  public void expectJoin() {
    joins = true;
  }

  @Override
  public void intend(Intent changes) {
    intent = changes;
  }

  @Override
  public <T extends @Nullable Object> T run(Supplier<T> code) {
    gather();
    Deque<Runnable> leaving = new ArrayDeque<>(1);
    OpenCache observed = null;
    for (Load load : loads) {
      leaving.push(load.start(!load.origin.cache().equals(observed)));
      observed = load.origin.cache();
      if (load.origin.changed()) {
        // The value is built anew after the transaction's change, so its parts must be too.
        bypassing = true;
      }
    }
    RunningCall before = INNERMOST.get();
    INNERMOST.set(this);
    try {
      return code.get();
    } finally {
      INNERMOST.set(before);
      leaving.forEach(Runnable::run);
    }
  }

  private void gather() {
    if (ownGathering != null || (loads.isEmpty() && putCaches.isEmpty())) {
      return;
    }
    List<OpenCache> caches = new ArrayList<>(putCaches);
    for (Load load : loads) {
      if (!caches.contains(load.origin.cache())) {
        caches.add(load.origin.cache());
      }
    }
    long view = transaction.readsAsOf(caches.get(0).scheduler.nanos());
    boolean tracks =
        loads.stream().anyMatch(Load::tracksNested)
            || putCaches.stream().anyMatch(LeasedPut::tracksNested);
    Gathering own = new Gathering(Gathering.open(gathering), caches, view, loads.size(), tracks);
    loads.forEach(load -> load.gatherIn(own));
    own.watch(
        caches.stream()
            .filter(cache -> loads.stream().anyMatch(load -> load.isWatchedIn(cache)))
            .toList());
    ownGathering = own;
    gathering = own;
  }

  @Override
  public void thenSubmit(Change change) {
    changesAndPuts.add(change);
  }

  @Override
  public void thenPut(Put put) {
    changesAndPuts.add(put);
  }

  @Override
  public CompletableFuture<?> returned(@Nullable Object value, boolean mayEncode) {
    vetoUnwanted(value);
    // Tags are the application's code, so they are asked here, where a failure reaches the caller.
    loads.forEach(load -> load.learnClaims(value));
    changesAndPuts.replaceAll(
        next -> next instanceof LeasedPut put ? new Putting(put, claimsOf(put, value)) : next);
    OpenCache encoding = loads.isEmpty() ? null : loads.get(0).origin.cache();
    for (Object next : changesAndPuts) {
      encoding = next instanceof Putting putting ? putting.put.cache() : encoding;
    }
    CompletableFuture<Void> stored =
        mayEncode || encoding == null
            ? store(value)
            : completedFuture(true)
                .thenComposeAsync(go -> store(value), encoding.scheduler.workers());
    return joins || encoding == null ? stored : encoding.shared.handOff(stored);
  }

  private void vetoUnwanted(@Nullable Object value) {
    if (distrusted || unstored) {
      loads.forEach(Load::veto);
    } else if (!loads.isEmpty()) {
      wanted.stream()
          .filter(one -> !one.stores.test(value))
          .forEach(
              one -> one.read.loadIfAny().filter(load -> !load.isAudit()).ifPresent(Load::veto));
    }
  }

  private CompletableFuture<Void> store(@Nullable Object value) {
    List<CompletableFuture<?>> sent = new ArrayList<>();
    loads.forEach(load -> sent.add(load.landed(load.fill(value, false))));
    List<Change> changes = new ArrayList<>(changesAndPuts.size());
    for (Object next : changesAndPuts) {
      changes.add(
          next instanceof Putting putting
              ? (distrusted
                  ? putting.put.afterRollback(value)
                  : putting.put.of(value, putting.claims))
              : (Change) next);
    }
    Receipt receipt = submit(changes);
    if (!transaction.isActive() || committed) {
      rows.forEach(row -> row.accept(receipt));
    }
    sent.add(receipt.answered());
    return Futures.all(sent);
  }

  private Claims claimsOf(LeasedPut put, @Nullable Object value) {
    Gathering own = ownGathering;
    if (own == null) {
      return Claims.NONE;
    }
    Claims claims = own.end(put.cache(), put.spec(), put.key(), value);
    return own.tracksNested() && put.contest() != Contest.FENCED ? Claims.NONE : claims;
  }

  @Override
  public Receipt submit(List<Change> changes) {
    return committed && transaction.isActive()
        ? transaction.submitNow(changes)
        : transaction.submit(changes);
  }

  @Override
  public Optional<Hit> threw(Throwable failure) {
    return fail(failure).stream().flatMap(Optional::stream).findFirst();
  }

  private List<Optional<Hit>> fail(Throwable failure) {
    return loads.stream().map(load -> load.fail(failure)).toList();
  }

  @Override
  public void close() {
    if (outlastsCaller) {
      return;
    }
    closed = true;
    loads.forEach(Load::abandon);
    Optional.ofNullable(ownGathering).ifPresent(Gathering::abandon);
  }

  /** Returns this call and those around it, innermost first. */
  private Stream<RunningCall> chain() {
    return Stream.iterate(this, call -> call != NONE, call -> call.outer);
  }

  private boolean anyLoad(Predicate<Load> test) {
    return this != NONE && (loads.stream().anyMatch(test) || outer.anyLoad(test));
  }

  /** Says whether a read in this call is nested in a load. */
  boolean isLoading() {
    return this != NONE && (!loads.isEmpty() || outer.isLoading());
  }

  boolean holdsPermit() {
    return isLoading() && anyLoad(Load::holdsPermit);
  }

  boolean holds(Lease lease) {
    return anyLoad(load -> load.holds(lease));
  }

  @Override
  public void noteCommit() {
    chain().forEach(call -> call.committed = true);
  }

  @Override
  public void distrust() {
    chain().forEach(call -> call.distrusted = true);
    // Carried work is not in the chain of its load.
    Optional.ofNullable(Gathering.open(gathering)).ifPresent(Gathering::distrust);
  }

  /** Keeps the loads around a read from storing, but not the read's own. */
  void distrustAround(Read read) {
    (wanted.stream().anyMatch(one -> one.read.equals(read)) ? outer : this).distrust();
  }

  @Override
  public void storeNothing() {
    unstored = this != NONE;
  }

  @Override
  public void writeIntentsTo(Outbox outbox) {
    for (RunningCall call : chain().toList()) {
      call.openIntent().ifPresent(own -> call.write(own, outbox));
    }
  }

  private void write(Intent own, Outbox outbox) {
    boolean broad = own.needsResult();
    rows.add(outbox.write(own.covering(), () -> broad && !closed));
  }

  @Override
  public Receipt sendIntents() {
    // What cannot be invalidated yet must not be read by the code that follows the commit.
    if (chain().anyMatch(call -> call.openIntent().filter(Intent::needsResult).isPresent())) {
      bypassing = true;
    }
    Stream<Intent> intents = chain().flatMap(call -> call.openIntent().stream());
    return DefaultTransaction.NONE.submit(intents.flatMap(own -> own.known().stream()).toList());
  }

  private Optional<Intent> openIntent() {
    return closed ? Optional.empty() : Optional.ofNullable(intent);
  }

  @Override
  public boolean mayHaveCommitted() {
    return committed;
  }

  @Override
  public boolean isBypassing() {
    return bypassing;
  }
}
