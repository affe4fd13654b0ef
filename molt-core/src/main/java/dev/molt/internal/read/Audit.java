package dev.molt.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Hit;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.codec.Comparison;
import dev.molt.internal.depend.Claims;
import dev.molt.internal.depend.DependencyCheck;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.internal.write.PendingChange;
import dev.molt.spi.CacheEvent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * Compares a sample of hits with the source. An update that races the comparison evicts the entry
 * soon after, so only a difference whose entry is still there a little later is reported and
 * evicted.
 */
final class Audit {
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int MOST_SUSPECTS = 1_000;

  /** How applications say that a row is missing. Any other failure tells nothing of the entry. */
  private static final Pattern NOT_FOUND =
      Pattern.compile("(?i)(?<!Class)Not_?Found|NoSuch(?!Method|Field)|NoResult|EmptyResult");

  private final OpenCache cache;
  private final DependencyCheck dependencies;

  private final Set<CacheKey> suspects = ConcurrentHashMap.newKeySet();

  Audit(OpenCache cache, DependencyCheck dependencies) {
    this.dependencies = dependencies;
    this.cache = cache;
  }

  /** Returns where a load's value goes to be compared with a hit. */
  Destination comparing(CacheKey key, Type type, Hit cached, Fetched.Found found) {
    byte[] signature = Entries.signature(found.entry());
    return new Destination() {
      @Override
      public CompletableFuture<Boolean> deliver(
          Payload value, Claims claims, long readAtNanos, long tookNanos) {
        // Both sides have been through the codec, so what it leaves out cannot differ.
        Optional<Hit> fresh = cache.payloads.decode(key, value, type);
        if (fresh.isPresent() && !Comparison.sameData(cached.value(), fresh.get().value())) {
          suspect(key, signature);
        }
        return completedFuture(false);
      }

      @Override
      public void unstorable() {
        suspect(key, signature);
      }

      @Override
      public void failed(Throwable failure) {
        if (NOT_FOUND.matcher(Futures.causeOf(failure).toString()).find()) {
          suspect(key, signature);
        }
      }
    };
  }

  private void suspect(CacheKey key, byte[] signature) {
    if (suspects.size() < MOST_SUSPECTS && suspects.add(key)) {
      cache.scheduler.after(
          GRACE_NANOS, () -> Futures.onValue(read(key), now -> confirm(key, signature, now)));
    }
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
      Futures.detach(DefaultTransaction.NONE.submit(PendingChange.evict(cache, key)));
      cache.report.count(CacheEvent.AUDIT_STALE);
      cache.report.warn(
          "held a value that differs from the source, under the key %s, and has evicted it. Some update does not evict it."
              .formatted(redisKeyOf(key.address())));
    }
  }

  private static String redisKeyOf(Address address) {
    PlainKey plain = address.plain();
    return plain == null ? address.entryKey() : new String(plain.bytes(), UTF_8);
  }
}
