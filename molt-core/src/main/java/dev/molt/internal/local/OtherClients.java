package dev.molt.internal.local;

import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.Vouchers;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
import java.util.concurrent.TimeUnit;

/** Knows whether clients without Molt change one cache's plain keys. They wait for no copy (P8). */
final class OtherClients {
  /** How long nothing is held after such a client has been seen. */
  private static final long SHY_NANOS = TimeUnit.HOURS.toNanos(1);

  /** A plain key that goes this close to its expiry has probably expired. */
  private static final long EXPIRY_MICROS = 100_000;

  private final OpenCache cache;
  private final LocalCaches siblings;
  private final boolean inPlace;
  private volatile long shyUntil;

  OtherClients(OpenCache cache, LocalCaches siblings) {
    this.cache = cache;
    this.siblings = siblings;
    inPlace = cache.spec.inPlace() != null;
    shyUntil = cache.scheduler.nanos();
  }

  boolean allowCopyOf(Address address, long nanos) {
    return !inPlace || (nanos - shyUntil >= 0 && cache.store.isAlone(address.generation()));
  }

  boolean allowHit(long nanos) {
    return !inPlace || (nanos - shyUntil >= 0 && !siblings.isOtherWriteUnderWay());
  }

  void seen() {
    shyUntil = cache.scheduler.nanos() + SHY_NANOS;
    if (cache.settings.near() != null) {
      cache.report.noteOnce(
          "keeps no near copies while a client without Molt changes its keys, because that client does not wait for them.");
    }
  }

  /** Takes a copy whose plain key has changed. Molt would have changed the voucher first. */
  void lookFor(Copy copy) {
    Copy.Decoding decoding = copy.decoding;
    Address at = copy.address;
    if (decoding == null || !decoding.payload().is(Payload.PLAIN)) {
      return;
    }
    Futures.onValue(
        cache.store.read(
            new Address(at.stripe(), at.entry(), at.entryKey(), at.tokens(), at.plain(), null)),
        read -> {
          if (read instanceof Fetched.Found found
              && Entries.versionOf(found.entry()) == copy.version
              && Vouchers.matching(found.entry(), found.plain()).isEmpty()
              && decoding.payload().expiresAt() - found.now() > EXPIRY_MICROS) {
            seen();
          }
        });
  }
}
