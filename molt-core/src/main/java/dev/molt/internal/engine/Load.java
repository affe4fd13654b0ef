package dev.molt.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Admission.Permit;
import dev.molt.internal.engine.Admission.Pressure;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Observer;
import dev.molt.spi.PlainCache;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A caller's turn to load. The caller {@link #run}s its loader, then ends the load in exactly one
 * way; later endings do nothing. Every ending gives back the permit, and wakes the waiters.
 */
public final class Load implements Lookup {
  final Call call;
  final Pressure pressure;

  private final CacheContext cache;
  private final Destination destination;
  private final @Nullable CacheEvent reason;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile Permit permit = Permit.NONE;
  private volatile List<Load> siblings = List.of();
  private volatile CompletableFuture<?> sent = completedFuture(null);
  private volatile boolean running;
  private volatile long startNanos;
  private volatile Observer.@Nullable Span span;

  Load(
      CacheContext cache,
      Call call,
      Destination destination,
      Pressure pressure,
      @Nullable CacheEvent reason) {
    this.cache = cache;
    this.call = call;
    this.destination = destination;
    this.pressure = pressure;
    this.reason = reason;
    startNanos = cache.scheduler.nanos();
  }

  Load admitted(Permit granted) {
    permit = granted;
    return this;
  }

  /** Makes this load stand for the others of a bulk read while their one loader runs. */
  Load alsoHolding(List<Load> batch) {
    siblings = batch;
    return this;
  }

  /**
   * Returns the id of the key's lease, even if this load may not fill. Two loads have the same one
   * only if nothing invalidated the key between them.
   */
  public OptionalLong fence() {
    return call.fence;
  }

  boolean canFill() {
    return destination.lease() != null;
  }

  /** Says whether this load or one around it holds a permit. */
  boolean isAdmitted() {
    Load parent = call.caller.parent();
    return (!ended.get() && !permit.held().isEmpty()) || (parent != null && parent.isAdmitted());
  }

  /** Says whether this load or one around it is the lease's holder. */
  boolean holds(Lease lease) {
    Load parent = call.caller.parent();
    return isHolder(lease)
        || siblings.stream().anyMatch(sibling -> sibling.isHolder(lease))
        || (parent != null && parent.holds(lease));
  }

  private boolean isHolder(Lease lease) {
    Lease own = destination.lease();
    return own != null && own.holder() == lease.holder() && !ended.get();
  }

  /** Runs the loader, or starts an asynchronous one. Cached calls that it makes are nested. */
  public <T extends @Nullable Object> T run(Supplier<T> loader) {
    if (begin()) {
      span = cache.report.start(Observer.Operation.LOAD);
    }
    Observer.Span current = span;
    Runnable leave = current == null ? () -> {} : current.enter();
    try {
      return cache.engine.inside(new Engine.Frame(this, call.caller.bypassing()), loader);
    } finally {
      leave.run();
    }
  }

  boolean begin() {
    if (running) {
      return false;
    }
    running = true;
    startNanos = cache.scheduler.nanos();
    cache.report.count(CacheEvent.LOAD);
    if (reason != null) {
      cache.report.count(reason);
    }
    return true;
  }

  /** Stores and shares the value. It is encoded when this returns, and Redis is not waited for. */
  public void fill(@Nullable Object value) {
    Futures.detach(store(value));
  }

  /**
   * Completes when the caller may go on after {@link #fill} or {@link #prepare}. In place that is
   * when Redis has the bytes: no lease fences the caller's next delete of the plain key, so the
   * fill must not come after it (P8).
   */
  public CompletableFuture<?> landed() {
    return cache.spec.inPlace() == null ? completedFuture(null) : cache.engine.handOff(sent);
  }

  /** Does what {@link #fill} does, and completes with whether the value was stored. */
  CompletableFuture<Boolean> store(@Nullable Object value) {
    if (destination.equals(Destination.NOWHERE)) {
      veto();
      return completedFuture(false);
    }
    return encode(value, false).deliver();
  }

  /** Fills with a value that was given rather than loaded, so it lives its full TTL. */
  CompletableFuture<Boolean> storeAsPut(@Nullable Object value) {
    return encode(value, true).deliver();
  }

  /** Encodes the value now, for a fill after the transaction has committed. */
  public Write prepare(@Nullable Object value) {
    Encoded encoded = encode(value, false);
    PlainCache plain = cache.spec.inPlace();
    if (encoded.payload != null && encoded.open.get() && plain != null && !plain.waitsForCommit()) {
      sent = destination.announce(encoded.payload, startNanos);
    }
    return encoded;
  }

  private Encoded encode(@Nullable Object value, boolean put) {
    long took = cache.scheduler.nanos() - startNanos;
    boolean first = end(false);
    Payload payload = null;
    try {
      if (call.key.isCacheable() && !call.caller.bypassing()) {
        payload = cache.values.encode(call.key, value, call.caller, put);
      }
    } finally {
      if (first && payload == null) {
        destination.giveUp(Lease.Ending.VETOED);
      }
    }
    return new Encoded(payload, took, first && payload != null);
  }

  /**
   * Turns the miss of a bare {@code get} into the {@code put} that follows it. The put stores if
   * nothing has invalidated the key since the miss, and evicts otherwise. It may be called after
   * {@link #abandon}.
   */
  public Put asPut() {
    return asPut(Contest.FENCED);
  }

  public Put asPut(Contest contest) {
    abandon();
    return new Put(
        cache, call.key, call.caller, completedFuture(destination.lease()), this, contest);
  }

  /** Ends a load whose value must be neither stored nor handed to another caller. */
  public void veto() {
    if (end(false)) {
      destination.giveUp(Lease.Ending.VETOED);
    }
  }

  /** Ends a load that was cancelled or never run. */
  public void abandon() {
    if (end(false)) {
      destination.giveUp(running ? Lease.Ending.FAILED : Lease.Ending.PASSED);
    }
  }

  /** Ends a load that failed, and returns what to serve instead of the failure, if anything. */
  public Optional<Hit> fail(Throwable failure) {
    if (!end(true)) {
      return Optional.empty();
    }
    cache.report.count(CacheEvent.LOAD_FAILURE);
    destination.giveUp(Lease.Ending.FAILED);
    if (!(failure instanceof Exception)) {
      return Optional.empty();
    }
    if (call.present != null) {
      cache.report.warnOnce(
          "serves a value that is still within its TTL, because reloading it threw "
              + failure.getClass().getName());
      return Optional.of(call.present);
    }
    Optional<Hit> stale =
        Optional.ofNullable(call.expired)
            .flatMap(payload -> cache.values.decode(call.key, payload, call.caller.type()));
    stale.ifPresent(hit -> cache.report.count(CacheEvent.STALE_SERVE));
    return stale;
  }

  /** Runs a blocking loader and ends the load by its outcome. */
  public @Nullable Object complete(Supplier<? extends @Nullable Object> loader) {
    Object value;
    try {
      value = run(loader);
    } catch (Throwable failure) {
      Optional<Hit> instead = fail(failure);
      if (instead.isEmpty()) {
        throw failure;
      }
      return instead.get().value();
    }
    fill(value);
    landed().join();
    return value;
  }

  private boolean end(boolean failed) {
    if (!ended.compareAndSet(false, true)) {
      return false;
    }
    permit.release();
    if (running) {
      cache.report.loaded(cache.scheduler.nanos() - startNanos);
    }
    Observer.Span current = span;
    if (current != null) {
      current.end(failed);
    }
    return true;
  }

  private final class Encoded implements Write {
    private final @Nullable Payload payload;
    private final long tookNanos;
    private final AtomicBoolean open;

    Encoded(@Nullable Payload payload, long tookNanos, boolean open) {
      this.payload = payload;
      this.tookNanos = tookNanos;
      this.open = new AtomicBoolean(open);
    }

    CompletableFuture<Boolean> deliver() {
      if (payload == null || !open.getAndSet(false)) {
        return completedFuture(false);
      }
      CompletableFuture<Boolean> stored = destination.deliver(payload, startNanos, tookNanos);
      sent = stored;
      return stored;
    }

    @Override
    public Key key() {
      return call.key;
    }

    @Override
    public Optional<Load> load() {
      return Optional.of(Load.this);
    }

    @Override
    public CompletableFuture<Void> send() {
      Futures.detach(deliver());
      return landed().thenAccept(stored -> {});
    }

    @Override
    public CompletableFuture<Void> drop() {
      if (open.get()) {
        destination.retract();
      }
      supersede();
      return completedFuture(null);
    }

    @Override
    public void supersede() {
      if (open.getAndSet(false)) {
        destination.giveUp(Lease.Ending.PASSED);
      }
    }

    @Override
    public Optional<Hit> read(Type type) {
      return Optional.ofNullable(payload)
          .flatMap(encoded -> cache.values.decode(call.key, encoded, type));
    }
  }
}
