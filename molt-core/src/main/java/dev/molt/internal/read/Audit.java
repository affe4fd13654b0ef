package dev.molt.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Hit;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.codec.Comparison;
import dev.molt.internal.depend.DependencyCheck;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
import dev.molt.spi.CacheEvent;
import java.lang.reflect.Type;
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

  private final OpenCache cache;
  private final DependencyCheck dependencies;

  private final Set<CacheKey> suspects = ConcurrentHashMap.newKeySet();

  Audit(OpenCache cache, DependencyCheck dependencies) {
    this.dependencies = dependencies;
    this.cache = cache;
  }

  boolean wantsSample() {
    return cache.settings.audit() > 0 && cache.scheduler.random() < cache.settings.audit();
  }

  /** Returns where a load's value goes to be compared with a hit. */
  Destination comparing(CacheKey key, Type type, Hit cached, Fetched.Found found) {
    byte[] signature = Entries.signature(found.entry());
    return (value, claims, readAtNanos, tookNanos) -> {
      // Both sides have been through the codec, so what it leaves out cannot differ.
      Optional<Hit> fresh = cache.payloads.decode(key, value, type);
      if (fresh.isPresent()
          && !Comparison.sameData(cached.value(), fresh.get().value())
          && suspects.size() < MOST_SUSPECTS
          && suspects.add(key)) {
        cache.scheduler.after(
            GRACE_NANOS, () -> Futures.onValue(read(key), now -> confirm(key, signature, now)));
      }
      return completedFuture(false);
    };
  }

  /** An entry whose dependency has been invalidated is as good as evicted. */
  private CompletableFuture<Fetched> read(CacheKey key) {
    return cache
        .store
        .read(key.address())
        .thenCompose(
            read -> {
              Dependencies list =
                  read instanceof Fetched.Found found
                      ? Entries.dependencies(found.entry())
                      : Dependencies.NONE;
              return list.isEmpty()
                  ? completedFuture(read)
                  : dependencies
                      .areCurrent(list, null)
                      .thenApply(
                          answer -> answer == Answer.Given.YES ? read : Fetched.Missing.NONE);
            });
  }

  private void confirm(CacheKey key, byte[] signature, Fetched read) {
    suspects.remove(key);
    if (read instanceof Fetched.Found found
        && Arrays.equals(Entries.signature(found.entry()), signature)
        && !cache.shared.journal.covers(key.address())) {
      cache.report.count(CacheEvent.AUDIT_STALE);
      cache.report.warn(
          "holds a value that differs from the source, under the key %s. Some update does not evict it."
              .formatted(redisKeyOf(key.address())));
    }
  }

  private static String redisKeyOf(Address address) {
    PlainKey plain = address.plain();
    return plain == null ? address.entryKey() : new String(plain.bytes(), UTF_8);
  }
}
