package dev.molt.internal.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Stripes;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The protocol of the Redis scripts over one Caffeine cache, with a lock for each stripe. Caffeine
 * may evict any key, as Redis may.
 */
public final class InProcessStore implements Store {
  private static final int KEY_OVERHEAD = 160;

  private sealed interface Item {
    long expiresAt();
  }

  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  private record Entry(byte[] bytes, long expiresAt) implements Item {}

  private record Token(long id, long created, long mark, long expiresAt) implements Item {}

  private record Held(Lease lease, long expiresAt) implements Item {}

  private final Scheduler scheduler;
  private final long clockOffset;
  private final Cache<String, Item> items;
  private final Set<Name> kept = ConcurrentHashMap.newKeySet();
  private final List<ReentrantLock> locks =
      Stream.generate(ReentrantLock::new).limit(Stripes.COUNT).toList();
  private volatile boolean open = true;

  public InProcessStore(Scheduler scheduler, long maxBytes) {
    this.scheduler = scheduler;
    this.clockOffset = -Math.floorDiv(scheduler.nanos(), 1000);
    this.items =
        Caffeine.newBuilder()
            .ticker(scheduler::nanos)
            .executor(Runnable::run)
            .maximumWeight(maxBytes)
            .weigher(InProcessStore::weigh)
            .expireAfter(new UntilItsTime())
            .build();
  }

  private static int weigh(String key, Item item) {
    return KEY_OVERHEAD + key.length() + (item instanceof Entry entry ? entry.bytes.length : 0);
  }

  /** Returns the keys, so that a test can lose any of them. */
  public Set<String> keys() {
    return items.asMap().keySet();
  }

  @Override
  public CompletableFuture<Read> read(Address address) {
    return locked(
        address.stripe(),
        () -> {
          byte[] entry = validEntry(address, currentIds(address));
          return entry == null ? Read.Missing.NONE : new Read.Found(entry, now());
        });
  }

  @Override
  public CompletableFuture<Acquired> acquire(Address address, LeaseRequest request) {
    return locked(address.stripe(), () -> acquireLocked(address, request));
  }

  private Acquired acquireLocked(Address address, LeaseRequest request) {
    long now = now();
    long leaseExpiry = now + request.lifeMillis() * 1000;
    long[] stamp = new long[address.tokens().size()];
    long since = 0;
    long created = 0;
    for (int i = 0; i < stamp.length; i++) {
      Token token = token(address.tokenKey(i));
      if (token == null) {
        long expiry = i == 0 ? generationExpiry(address.generation()) : leaseExpiry;
        token = new Token(request.id(), now, now, expiry);
        items.put(address.tokenKey(i), token);
      }
      stamp[i] = token.id;
      since = Math.max(since, token.mark);
      created = i == 0 ? token.created : created;
    }
    byte[] entry = request.fresh() ? null : validEntry(address, stamp);
    if (entry != null && !Arrays.equals(Entries.signature(entry), request.rejected())) {
      return new Read.Found(entry, now);
    }
    Lease old = request.fresh() ? null : lease(address);
    if (old != null && !Arrays.equals(old.stamp(), stamp)) {
      old = null;
    }
    boolean taken = old == null || (request.holdMicros() > 0 && old.deadline() <= now);
    Lease lease =
        new Lease(
            old == null ? request.id() : old.id(),
            old == null || taken ? request.id() : old.holder(),
            old == null ? since : old.since(),
            old == null || taken ? now + request.holdMicros() : old.deadline(),
            old == null ? 0 : old.failures(),
            old == null ? 0 : old.vetoes(),
            stamp,
            entry != null,
            now - created < RECOVERY_MICROS,
            created,
            clockOffset);
    if (taken) {
      items.put(address.leaseKey(), new Held(lease, leaseExpiry));
    }
    return lease;
  }

  @Override
  public CompletableFuture<Answer> isHeld(Address address, Lease seen) {
    Lease lease = lease(address);
    return completedFuture(
        Answer.Given.of(
            lease != null && lease.holder() == seen.holder() && lease.deadline() > now()));
  }

  @Override
  public CompletableFuture<Answer> fill(Address address, Lease lease, byte[] entry, long until) {
    return locked(address.stripe(), () -> Answer.Given.of(store(address, lease, entry, until)));
  }

  @Override
  public CompletableFuture<Answer> put(Address address, Lease lease, byte[] entry, long until) {
    return locked(
        address.stripe(),
        () -> {
          boolean stored = store(address, lease, entry, until);
          if (!stored
              && !(items.getIfPresent(address.entryKey()) instanceof Entry old
                  && Entries.holdSameValue(old.bytes, entry))) {
            items.invalidate(address.entryKey());
          }
          items.invalidate(address.leaseKey());
          mark(address.tokenKey(0));
          return Answer.Given.of(stored);
        });
  }

  private boolean store(Address address, Lease lease, byte[] entry, long until) {
    Lease current = lease(address);
    if (current == null || current.id() != lease.id()) {
      return false;
    }
    items.invalidate(address.leaseKey());
    if (until <= now() || !Entries.isStamped(entry, currentIds(address))) {
      return false;
    }
    items.put(address.entryKey(), new Entry(entry, until));
    for (int i = 0; i < address.tokens().size(); i++) {
      Token token = token(address.tokenKey(i));
      if (token != null && token.expiresAt < until) {
        items.put(address.tokenKey(i), new Token(token.id, token.created, token.mark, until));
      }
    }
    return true;
  }

  @Override
  public void release(Address address, long holder, Lease.Ending ending) {
    change(
        address.stripe(),
        () -> {
          if (items.getIfPresent(address.leaseKey()) instanceof Held held
              && held.lease.holder() == holder) {
            Lease old = held.lease;
            Lease ended =
                new Lease(
                    old.id(),
                    holder,
                    old.since(),
                    0,
                    old.failures() + (ending == Lease.Ending.FAILED ? 1 : 0),
                    old.vetoes() + (ending == Lease.Ending.VETOED ? 1 : 0),
                    old.stamp(),
                    false,
                    false,
                    0,
                    clockOffset);
            items.put(address.leaseKey(), new Held(ended, held.expiresAt));
          }
        });
  }

  @Override
  public CompletableFuture<Invalidation.Result> invalidate(Invalidation invalidation) {
    Name name = invalidation.name();
    if (invalidation.kind() == Invalidation.Kind.EVICT) {
      Address address =
          new Address(invalidation.stripe(), name, List.of(invalidation.parent()), null);
      return locked(address.stripe(), () -> new Invalidation.Result(0, evict(address)));
    }
    if (invalidation.kind() != Invalidation.Kind.FOREIGN) {
      for (int stripe : Stripes.in(invalidation.stripes()).toArray()) {
        change(
            stripe,
            () -> {
              items.invalidate(name.in(stripe));
              if (invalidation.kind() == Invalidation.Kind.RENEW) {
                createGeneration(name, stripe);
              }
            });
      }
    }
    return completedFuture(Invalidation.Result.DONE);
  }

  private boolean evict(Address address) {
    boolean present =
        items.asMap().remove(address.entryKey()) instanceof Entry entry
            && Entries.stamp(entry.bytes)[0] == currentIds(address)[0];
    items.invalidate(address.leaseKey());
    mark(address.tokenKey(0));
    return present;
  }

  @Override
  public CompletableFuture<?> keep(Name generation) {
    kept.add(generation);
    Stripes.in(Stripes.ALL)
        .forEach(stripe -> change(stripe, () -> createGeneration(generation, stripe)));
    return completedFuture(true);
  }

  private void createGeneration(Name name, int stripe) {
    Token token = new Token(scheduler.newId(), now(), now(), generationExpiry(name));
    items.asMap().putIfAbsent(name.in(stripe), token);
  }

  private long generationExpiry(Name generation) {
    return kept.contains(generation) ? Long.MAX_VALUE : now() + GENERATION_LIFE_MILLIS * 1000;
  }

  private void mark(String key) {
    Token token = token(key);
    if (token != null) {
      items.put(key, new Token(token.id, token.created, now(), token.expiresAt));
    }
  }

  private long[] currentIds(Address address) {
    long[] ids = new long[address.tokens().size()];
    for (int i = 0; i < ids.length; i++) {
      Token token = token(address.tokenKey(i));
      ids[i] = token == null ? 0 : token.id;
    }
    return ids;
  }

  private byte @Nullable [] validEntry(Address address, long[] ids) {
    return items.getIfPresent(address.entryKey()) instanceof Entry entry
            && Entries.isStamped(entry.bytes, ids)
        ? entry.bytes
        : null;
  }

  private @Nullable Token token(String key) {
    return items.getIfPresent(key) instanceof Token token ? token : null;
  }

  private @Nullable Lease lease(Address address) {
    return items.getIfPresent(address.leaseKey()) instanceof Held held ? held.lease : null;
  }

  private long now() {
    return Math.floorDiv(scheduler.nanos(), 1000) + clockOffset;
  }

  private void change(int stripe, Runnable step) {
    var unused =
        locked(
            stripe,
            () -> {
              step.run();
              return true;
            });
  }

  private <T> CompletableFuture<T> locked(int stripe, Supplier<T> step) {
    ReentrantLock lock = locks.get(stripe);
    lock.lock();
    try {
      return completedFuture(step.get());
    } finally {
      lock.unlock();
    }
  }

  @Override
  public String describe() {
    return "in-process";
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
    items.invalidateAll();
  }

  private final class UntilItsTime implements Expiry<String, Item> {
    @Override
    public long expireAfterCreate(String key, Item item, long nanos) {
      return Math.min(Math.max(0, item.expiresAt() - now()), Long.MAX_VALUE / 1000) * 1000;
    }

    @Override
    public long expireAfterUpdate(String key, Item item, long nanos, long remaining) {
      return expireAfterCreate(key, item, nanos);
    }

    @Override
    public long expireAfterRead(String key, Item item, long nanos, long remaining) {
      return remaining;
    }
  }
}
