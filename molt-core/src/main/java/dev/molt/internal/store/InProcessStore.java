package dev.molt.internal.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.format.Tokens;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The protocol of the Redis scripts over one Caffeine cache, with a lock for each stripe. Caffeine
 * may evict any key, as Redis may.
 */
public final class InProcessStore implements Store {
  private static final int KEY_OVERHEAD = 160;
  private static final int MOST_MARKS = 128;

  private sealed interface Item {
    long expiresAt();
  }

  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  private record Entry(byte[] bytes, long expiresAt) implements Item {}

  private record Token(long id, long created, long mark, long expiresAt) implements Item {}

  /** The latest marks on a token, by entry. They count while {@code mark} is the token's. */
  private record Marks(long mark, long ofOthers, Map<String, Long> byEntry, long expiresAt)
      implements Item {
    long of(Address address) {
      return byEntry.getOrDefault(address.entryKey(), ofOthers);
    }
  }

  /** Stands for an entry in the entries that were built from it. */
  private record Anchor(long id, long created, long expiresAt) implements Item {}

  /** A lease that a put has ended, kept for other puts that follow the same miss. */
  private record Spent(long id, long expiresAt) implements Item {}

  /** What is stored of a {@link Lease}. */
  @SuppressWarnings("ArrayRecordComponent") // The stamp is never compared or changed.
  private record Held(
      long id,
      long holder,
      long since,
      long deadline,
      int failures,
      int vetoes,
      long[] stamp,
      long expiresAt)
      implements Item {
    /** A takeover keeps the id, so that the slow holder's fill still counts. */
    Held takenOver(long newHolder, long newDeadline, long newExpiry) {
      return new Held(id, newHolder, since, newDeadline, failures, vetoes, stamp, newExpiry);
    }

    Held ended(Lease.Ending ending, long newExpiry) {
      int failed = ending == Lease.Ending.FAILED ? 1 : 0;
      int vetoed = ending == Lease.Ending.VETOED ? 1 : 0;
      return new Held(id, holder, since, 0, failures + failed, vetoes + vetoed, stamp, newExpiry);
    }
  }

  private final Scheduler scheduler;
  private final long clockOffset;
  private final Cache<String, Item> items;
  private final Set<Name> kept = ConcurrentHashMap.newKeySet();
  private final List<ReentrantLock> locks =
      Stream.generate(ReentrantLock::new).limit(Stripes.COUNT).toList();
  private volatile boolean open = true;

  public InProcessStore(Scheduler scheduler, long maxBytes) {
    this.scheduler = scheduler;
    this.clockOffset = -Scheduler.micros(scheduler.nanos());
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
  public CompletableFuture<Fetched> read(Address address) {
    return locked(
        address.stripe(),
        () -> {
          byte[] entry = validEntry(address, currentIds(address));
          return entry == null ? Fetched.Missing.NONE : new Fetched.Found(entry, now());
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
      long mark = i == 0 ? token.mark : token.created;
      since =
          Math.max(
              since, i == 0 && request.exactMark() ? exactMark(address, token, leaseExpiry) : mark);
      created = i == 0 ? token.created : created;
    }
    byte[] entry = request.fresh() ? null : validEntry(address, stamp);
    if (entry != null && !Arrays.equals(Entries.signature(entry), request.rejected())) {
      return new Fetched.Found(entry, now);
    }
    Held held = request.fresh() ? null : lease(address);
    long deadline = now + request.holdMicros();
    if (held == null || !Arrays.equals(held.stamp, stamp)) {
      held = new Held(request.id(), request.id(), since, deadline, 0, 0, stamp, leaseExpiry);
      items.put(address.leaseKey(), held);
    } else if (request.holdMicros() > 0 && held.deadline <= now) {
      held = held.takenOver(request.id(), deadline, leaseExpiry);
      items.put(address.leaseKey(), held);
    } else if (request.holdMicros() == 0) {
      items.put(address.leaseKey(), held.takenOver(held.holder, held.deadline, leaseExpiry));
    }
    return new Lease(
        held.id,
        held.holder,
        held.since,
        held.deadline,
        held.failures,
        held.vetoes,
        stamp,
        entry != null,
        now - created < RECOVERY_MICROS,
        created,
        clockOffset);
  }

  @Override
  public CompletableFuture<Answer> isHeld(Address address, Lease seen) {
    Held lease = lease(address);
    return completedFuture(
        Answer.Given.of(
            lease != null && lease.holder() == seen.holder() && lease.deadline() > now()));
  }

  @Override
  public CompletableFuture<Answer> fill(Address address, Lease lease, Content content) {
    return locked(address.stripe(), () -> Answer.Given.of(fillLocked(address, lease, content)));
  }

  private boolean fillLocked(Address address, Lease lease, Content content) {
    return stands(address, lease)
        && items.asMap().remove(address.leaseKey()) != null
        && store(address, content);
  }

  @Override
  public CompletableFuture<Written> put(
      Address address, Lease lease, Content content, Contest contest) {
    return locked(
        address.stripe(),
        () -> new Written(Answer.Given.of(putLocked(address, lease, content, contest)), 0));
  }

  private boolean putLocked(Address address, Lease lease, Content content, Contest contest) {
    boolean sameMiss =
        contest == Contest.AFTER_MISS
            && items.getIfPresent(address.leaseKey()) instanceof Spent spent
            && spent.id == lease.id();
    boolean own = stands(address, lease) || sameMiss || contest == Contest.LAST_WINS;
    boolean stored = own && store(address, content);
    if (!stored
        && !(items.getIfPresent(address.entryKey()) instanceof Entry old
            && Entries.holdSameValue(old.bytes, content.entry()))) {
      items.invalidate(address.entryKey());
    }
    items.invalidate(address.leaseKey());
    if (stored && contest == Contest.AFTER_MISS) {
      items.put(address.leaseKey(), new Spent(lease.id(), now() + AFTER_MISS_MILLIS * 1000));
    }
    mark(address);
    return stored;
  }

  private boolean stands(Address address, Lease lease) {
    Held current = lease(address);
    return current != null && current.id() == lease.id();
  }

  private boolean store(Address address, Content content) {
    long until = content.keepUntil();
    if (until <= now() || !Entries.isStamped(content.entry(), currentIds(address))) {
      return false;
    }
    items.put(address.entryKey(), new Entry(content.entry(), until));
    for (int i = 0; i < address.tokens().size(); i++) {
      Token token = token(address.tokenKey(i));
      if (token != null && token.expiresAt < until) {
        items.put(address.tokenKey(i), new Token(token.id, token.created, token.mark, until));
      }
    }
    return true;
  }

  @Override
  public CompletableFuture<Settled> settle(List<Claim> claims, long lifeMillis) {
    long until = now() + lifeMillis * 1000;
    long[] ids =
        claims.stream()
            .mapToLong(
                claim ->
                    locked(claim.on().stripe(), () -> settle(claim, until, scheduler::newId))
                        .join())
            .toArray();
    return completedFuture(new Settled.Ids(ids));
  }

  @Override
  public CompletableFuture<Settled> propose(Claim claim, long lifeMillis, long id) {
    return locked(
        claim.on().stripe(),
        () -> new Settled.Ids(new long[] {settle(claim, now() + lifeMillis * 1000, () -> id)}));
  }

  private long settle(Claim claim, long until, LongSupplier newId) {
    Dependency on = claim.on();
    String key = keyOf(on);
    if (on.isEntry()) {
      Anchor anchor =
          items.getIfPresent(key) instanceof Anchor old
              ? new Anchor(old.id, old.created, Math.max(old.expiresAt, until))
              : new Anchor(newId.getAsLong(), now(), until);
      items.put(key, anchor);
      long quiet = isWitnessed(claim) ? Long.MIN_VALUE : Math.min(anchor.created, markOf(on));
      return claim.settle(anchor.id, quiet, clockOffset);
    }
    Token token =
        items.getIfPresent(key) instanceof Token old
            ? new Token(old.id, old.created, old.mark, Math.max(old.expiresAt, until))
            : new Token(newId.getAsLong(), now(), now(), until);
    items.put(key, token);
    long quiet = on.isMarked() ? Math.min(token.created, markOf(on)) : token.created;
    return claim.settle(token.id, on.wide() ? token.mark : quiet, clockOffset);
  }

  private boolean isWitnessed(Claim claim) {
    Address address = addressOf(claim.on().stripe(), claim.on().name(), claim.on().parent());
    Held lease = lease(address);
    return (lease != null && lease.id == claim.lease())
        || (claim.loadedAt() != 0
            && items.getIfPresent(address.entryKey()) instanceof Entry entry
            && Entries.loadedAt(entry.bytes) == claim.loadedAt());
  }

  private long markOf(Dependency on) {
    Address address = addressOf(on.stripe(), on.name(), on.parent());
    Token parent = token(address.tokenKey(0));
    return parent == null ? Long.MAX_VALUE : marksOn(address, parent, 0).of(address);
  }

  @Override
  public CompletableFuture<Answer> areCurrent(Dependencies.Part dependencies) {
    return completedFuture(
        Answer.Given.of(
            Arrays.equals(
                dependencies.ids(), dependencies.all().stream().mapToLong(this::idOf).toArray())));
  }

  /** Returns the id that a dependency has now, or 0. */
  public long idOf(Dependency on) {
    Item item = items.getIfPresent(keyOf(on));
    if (item instanceof Token token) {
      return on.wide() ? Tokens.wideId(token.id, token.mark) : token.id;
    }
    return item instanceof Anchor anchor ? anchor.id : 0;
  }

  private static String keyOf(Dependency on) {
    return on.isEntry() ? anchorKey(on.name().in(on.stripe())) : on.key();
  }

  /** An anchor has a key of its own here, which {@link #keys} shows. */
  private static String anchorKey(String entryKey) {
    return "anchor:" + entryKey;
  }

  private static Address addressOf(int stripe, Name name, Name parent) {
    return new Address(stripe, name, List.of(parent), null);
  }

  @Override
  public void release(Address address, long holder, Lease.Ending ending) {
    change(
        address.stripe(),
        () -> {
          Held held = lease(address);
          if (held != null
              && held.holder == holder
              && (ending != Lease.Ending.UNUSED || held.deadline <= now())) {
            items.put(address.leaseKey(), held.ended(ending, now() + UNUSED_LEASE_MILLIS * 1000));
          }
        });
  }

  @Override
  public CompletableFuture<Invalidation.Result> invalidate(Invalidation invalidation) {
    Name name = invalidation.name();
    if (invalidation.kind() == Invalidation.Kind.EVICT) {
      Address address = addressOf(invalidation.stripe(), name, invalidation.parent());
      return locked(address.stripe(), () -> new Invalidation.Result(0, evict(address), 0));
    }
    if (invalidation.kind() != Invalidation.Kind.FOREIGN) {
      // The mark comes last, so that it is later than every read of a token that has gone.
      Stripes.in(invalidation.stripes()).forEach(at -> change(at, () -> replace(invalidation, at)));
      Stripes.in(invalidation.markedStripe())
          .forEach(at -> change(at, () -> dropMarked(invalidation, at)));
    }
    return completedFuture(Invalidation.Result.DONE);
  }

  private void replace(Invalidation token, int stripe) {
    items.invalidate(token.name().marks().in(stripe));
    items.invalidate(token.name().in(stripe));
    if (token.kind() == Invalidation.Kind.RENEW) {
      createGeneration(token.name(), stripe);
    }
  }

  private void dropMarked(Invalidation drop, int stripe) {
    Address address = addressOf(stripe, drop.name(), drop.parent());
    items.invalidate(address.entryKey());
    Token parent = token(address.tokenKey(0));
    if (parent != null) {
      items.put(marksKey(address), marksOn(address, parent, now() + MARKS_MILLIS * 1000));
      mark(address);
    }
  }

  private boolean evict(Address address) {
    boolean present =
        items.asMap().remove(address.entryKey()) instanceof Entry entry
            && Entries.stamp(entry.bytes)[0] == currentIds(address)[0];
    items.invalidate(address.leaseKey());
    mark(address);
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

  private void mark(Address address) {
    items.invalidate(anchorKey(address.entryKey()));
    Token token = token(address.tokenKey(0));
    if (token == null) {
      return;
    }
    long now = now();
    items.put(address.tokenKey(0), new Token(token.id, token.created, now, token.expiresAt));
    if (items.getIfPresent(marksKey(address)) instanceof Marks old && old.mark == token.mark) {
      Map<String, Long> byEntry = old.byEntry;
      byEntry.remove(address.entryKey());
      byEntry.put(address.entryKey(), now);
      Long dropped =
          byEntry.size() > MOST_MARKS ? byEntry.remove(byEntry.keySet().iterator().next()) : null;
      items.put(
          marksKey(address),
          new Marks(now, dropped == null ? old.ofOthers : dropped, byEntry, old.expiresAt));
    }
  }

  private long exactMark(Address address, Token token, long expiry) {
    Marks marks = marksOn(address, token, expiry);
    items.put(marksKey(address), marks);
    return marks.of(address);
  }

  /** Returns the list that counts for a token, with a new expiry. */
  private Marks marksOn(Address address, Token token, long expiry) {
    return items.getIfPresent(marksKey(address)) instanceof Marks old && old.mark == token.mark
        ? new Marks(old.mark, old.ofOthers, old.byEntry, expiry)
        : new Marks(token.mark, token.mark, new LinkedHashMap<>(), expiry);
  }

  private static String marksKey(Address address) {
    return address.generation().marks().in(address.stripe());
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

  private @Nullable Held lease(Address address) {
    return items.getIfPresent(address.leaseKey()) instanceof Held held ? held : null;
  }

  private long now() {
    return Scheduler.micros(scheduler.nanos()) + clockOffset;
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
