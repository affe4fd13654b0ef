package dev.molt.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.codec.Sameness;
import dev.molt.internal.engine.Admission.Pressure;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Read;
import dev.molt.spi.CacheEvent;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Compares a sample of hits with the source. An update that races the comparison evicts the entry
 * soon after, so only a difference whose entry is still there a little later is reported.
 */
final class Audit {
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int MOST_SUSPECTS = 1_000;

  private final CacheContext cache;
  private final Admission admission;
  private final Set<Key> suspects = ConcurrentHashMap.newKeySet();

  Audit(CacheContext cache, Admission admission) {
    this.cache = cache;
    this.admission = admission;
  }

  boolean wantsSample() {
    return cache.settings.audit() > 0 && cache.scheduler.random() < cache.settings.audit();
  }

  /** Returns a load whose value is compared and not stored, or the hit if none can be had. */
  Lookup sample(Call call, Read.Found found, Reading.Usable usable) {
    Hit hit = new Hit(usable.value());
    // A caller with an old view of the source would take a newer entry for a stale one.
    if (!call.caller.role().waits()
        || cache.leases.seesBefore(call.caller, found.now(), usable.payload().loadedAt())) {
      return hit;
    }
    call.present = hit;
    Destination comparison = new Comparison(call, hit, found);
    return admission
        .tryAdmit(call.caller, Pressure.DEGRADED)
        .<Lookup>map(
            permit ->
                new Load(cache, call, comparison, Pressure.DEGRADED, CacheEvent.AUDIT)
                    .admitted(permit))
        .orElse(hit);
  }

  private void confirm(Key key, byte[] signature) {
    Futures.onValue(
        cache.store.read(key.address()),
        read -> {
          suspects.remove(key);
          if (read instanceof Read.Found found
              && Arrays.equals(Entries.signature(found.entry()), signature)
              && !cache.engine.journal.covers(key.address())) {
            cache.report.count(CacheEvent.AUDIT_STALE);
            cache.report.warn(
                "holds a value that differs from the source, under the key %s. Some update does not evict it."
                    .formatted(redisKeyOf(key.address())));
          }
        });
  }

  private static String redisKeyOf(Address address) {
    PlainKey plain = address.plain();
    return plain == null ? address.entryKey() : new String(plain.bytes(), UTF_8);
  }

  private final class Comparison implements Destination {
    private final Call call;
    private final Hit cached;
    private final byte[] signature;

    Comparison(Call call, Hit cached, Read.Found found) {
      this.call = call;
      this.cached = cached;
      this.signature = Entries.signature(found.entry());
    }

    @Override
    public CompletableFuture<Boolean> deliver(Payload value, long startNanos, long tookNanos) {
      // Both sides have been through the codec, so what it leaves out cannot differ.
      Optional<Hit> fresh = cache.values.decode(call.key, value, call.caller.type());
      if (fresh.isPresent()
          && !same(cached, fresh.get())
          && suspects.size() < MOST_SUSPECTS
          && suspects.add(call.key)) {
        cache.scheduler.after(GRACE_NANOS, () -> confirm(call.key, signature));
      }
      return completedFuture(false);
    }

    private static boolean same(Hit a, Hit b) {
      return (a.value() == null || b.value() == null)
          ? a.equals(b)
          : Sameness.same(a.value(), b.value());
    }

    @Override
    public void giveUp(Lease.Ending ending) {}
  }
}
