package dev.molt.internal.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Change;
import dev.molt.adapter.Glance;
import dev.molt.adapter.Hit;
import dev.molt.adapter.Key;
import dev.molt.adapter.MissCause;
import dev.molt.adapter.Put;
import dev.molt.adapter.Source;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.CacheSpec;
import dev.molt.internal.cache.Keys;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.depend.Claims;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.read.BulkRead;
import dev.molt.internal.read.Load;
import dev.molt.internal.read.NearRead;
import dev.molt.internal.read.Read;
import dev.molt.internal.read.ReadPath;
import dev.molt.internal.read.Role;
import dev.molt.internal.read.RunningCall;
import dev.molt.internal.store.Contest;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.internal.write.LeasedPut;
import dev.molt.internal.write.PendingChange;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.PlainCache;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One cache in steps, and the rules for bare gets and puts. */
public final class DefaultCacheEngine implements CacheEngine {
  private final OpenCache cache;
  private final ReadPath reads;
  private final Misses misses;

  private final CompletableFuture<?> opened;

  DefaultCacheEngine(ReadPath reads) {
    this.reads = reads;
    cache = reads.cache;
    misses = new Misses(cache.scheduler);

    opened =
        CompletableFuture.allOf(cache.keys.open(), cache.shared.keepTags(cache.spec.namespace()));
  }

  public ReadPath reads() {
    return reads;
  }

  @Override
  public void readIn(SourceCall call, Key key, ValueSpec spec, Predicate<@Nullable Object> stores) {
    ((RunningCall) call).read(reads, (CacheKey) key, spec, stores);
  }

  @Override
  public Traits traits() {
    CacheSpec.Hooks hooks = cache.spec.hooks();
    return new Traits(
        cache.spec.type(), hooks.ttlFromPlain(), hooks.ttlOf() != null, hooks.tags() != null);
  }

  @Override
  public CompletableFuture<?> opened() {
    return cache.shared.handOff(opened);
  }

  @Override
  public void allow(Type declared) {
    cache.spec.allowed().allow(declared);
  }

  @Override
  public List<MissCause.Share> missCauses() {
    return cache.missCauses.shares();
  }

  @Override
  public boolean isOff() {
    return !cache.switches().enabled();
  }

  @Override
  public void passedOver(String why) {
    if (cache.trace.isOn()) {
      cache.trace.tell(null, "not used (" + why + ")");
    }
  }

  @Override
  public void listen(BiConsumer<CacheEvent, @Nullable Key> listener) {
    cache.trace.listener = listener;
  }

  @Override
  public Source source() {
    return Objects.requireNonNull(cache.source.get());
  }

  @Override
  public void learn(Source learned) {
    if (learned.compareTo(source()) > 0) {
      cache.learn(learned);
    }
  }

  @Override
  public byte[] plainPrefix() {
    PlainCache plain = cache.spec.hooks().plain();
    return (plain == null ? Prefix.NONE : Prefix.ofPattern(plain.pattern()))
        .text()
        .getBytes(ISO_8859_1);
  }

  @Override
  public CacheKey key(Object user, Map<String, String> scopeValues, Collection<String> tags) {
    return cache.keys.of(Objects.requireNonNull(user, "A key cannot be null"), scopeValues, tags);
  }

  @Override
  public Map<Key, @Nullable Object> getAll(
      Collection<? extends Key> keys,
      ValueSpec spec,
      Transaction transaction,
      Function<Set<Object>, ? extends Map<?, ?>> loader) {
    return new BulkRead(reads, spec, (DefaultTransaction) transaction, loader).getAll(keys);
  }

  @Override
  public Optional<Hit> near(Key key, ValueSpec spec, Transaction transaction) {
    return NearRead.alone(reads, (CacheKey) key, spec, (DefaultTransaction) transaction);
  }

  @Override
  public Glance glance(Key key, ValueSpec spec, Transaction transaction) {
    return reads.read(
        (CacheKey) key, spec, (DefaultTransaction) transaction, RunningCall.onThisThread());
  }

  @Override
  public void beforePut(SourceCall call) {
    ((RunningCall) call).expectPut(cache);
    cache.store.shutWindows(null);
  }

  @Override
  public Put beginPut(Key key, ValueSpec spec, Transaction transaction, long startNanos) {
    return LeasedPut.begin(
        cache, (CacheKey) key, spec, ((DefaultTransaction) transaction).readsAsOf(startNanos));
  }

  @Override
  public Change eviction(Key key) {
    misses.forget(key);
    return PendingChange.evict(cache, (CacheKey) key);
  }

  @Override
  public Change clearing(Map<String, String> scopeValues) {
    misses.forgetAll();
    return PendingChange.clear(cache, cache.keys.clearing(scopeValues));
  }

  @Override
  public Change deletion(byte[] pattern) {
    return PendingChange.clear(cache, new Keys.Clearing(List.of(), pattern));
  }

  @Override
  public Optional<Hit> bareGet(Key key, ValueSpec spec, Transaction transaction, int request) {
    Read read = bareRead(key, spec, transaction, Role.BARE);
    Optional<Hit> hit = read.lookUp();
    misses.forget(key);
    read.loadIfAny()
        .ifPresent(
            miss -> {
              miss.watchCaller();
              misses.add(key, miss, request);
            });
    return hit;
  }

  @Override
  public CompletableFuture<Optional<Hit>> bareGetAsync(
      Key key, ValueSpec spec, Transaction transaction) {
    Read read = bareRead(key, spec, transaction, Role.BARE);
    return read.lookUpAsync()
        .whenComplete(
            (hit, failure) ->
                read.loadIfAny().ifPresent(miss -> misses.add(key, miss, Misses.ANY_REQUEST)));
  }

  @Override
  public Put barePut(Key key, ValueSpec spec, Transaction transaction, int request) {
    Load miss = misses.take(key, request);
    Claims loaded = miss == null ? null : miss.loadedByHand();
    if (miss != null && loaded != null) {
      return miss.asPut(Contest.FENCED).loaded(loaded);
    }
    if (miss != null
        && !source().isNone()
        && (miss.fence().isPresent() || miss.wasOff() || !cache.mayBeStore())) {
      return miss.asPut(cache.mayBeStore() ? Contest.AFTER_MISS : Contest.FENCED);
    }
    // With no snapshot, a lease that is taken now tells nothing of the value's age.
    Long snapshot = ((DefaultTransaction) transaction).snapshotNanos();
    ValueSpec given = sourceless(spec, cache.mayBeStore() || snapshot == null);
    return LeasedPut.begin(cache, (CacheKey) key, given, snapshot);
  }

  @Override
  public Optional<Hit> putIfAbsent(
      Key key, ValueSpec spec, Transaction transaction, @Nullable Object value) {
    misses.forget(key);
    DefaultTransaction own = (DefaultTransaction) transaction;
    boolean deferred = own.isActive() && (!cache.mayBeStore() || own.hasChanged((CacheKey) key));
    Transaction sending = own.isActive() && !deferred ? DefaultTransaction.NONE : own;
    Read read = bareRead(key, spec, sending, deferred ? Role.BARE : Role.PUT_IF_ABSENT);
    Optional<Hit> present = read.lookUp();
    if (present.isPresent()) {
      return present;
    }
    cache.report.count(CacheEvent.PUT);
    boolean stored = read.load().fill(value, true).join() || deferred;
    return stored
        ? present
        : reads.peek((CacheKey) key, sourceless(spec, true), DefaultTransaction.NONE);
  }

  private Read bareRead(Key key, ValueSpec spec, Transaction transaction, Role role) {
    return reads.read(
        (CacheKey) key,
        sourceless(spec, cache.mayBeStore()),
        (DefaultTransaction) transaction,
        RunningCall.onThisThread(),
        role);
  }

  private static ValueSpec sourceless(ValueSpec spec, boolean sourceless) {
    return new ValueSpec(spec.type(), spec.ttl(), sourceless, spec.tags());
  }
}
