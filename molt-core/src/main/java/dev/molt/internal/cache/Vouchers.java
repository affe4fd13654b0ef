package dev.molt.internal.cache;

import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Voucher;
import dev.molt.internal.store.Content;
import dev.molt.spi.CacheSettings;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a caller may have the bytes that a voucher is for, and writes vouchers.
 *
 * <p>A read with a source takes only bytes that its own service has loaded for its own key. A load
 * that gives the same bytes joins the voucher, so both hit. A load that gives other bytes replaces
 * the plain key: a value kept anywhere else would survive another client's delete (P8).
 */
public final class Vouchers {
  private static final int MOST_READERS = 4;

  private final CacheSpec spec;
  private final Lifetimes lifetimes;
  private final int service;
  private final int previousVersion;

  Vouchers(CacheSpec spec, Lifetimes lifetimes) {
    CacheSettings settings = spec.settings();
    this.spec = spec;
    this.lifetimes = lifetimes;
    service = Voucher.serviceId(settings.service(), settings.version());
    previousVersion = Voucher.serviceId(settings.service(), settings.version() - 1);
  }

  /** Returns the voucher, if the entry is one and the plain key holds the bytes that it is for. */
  public static Optional<Voucher> matching(byte @Nullable [] entry, byte @Nullable [] plain) {
    return Voucher.read(entry).filter(voucher -> voucher.isFor(plain));
  }

  /** Returns the load that lets the caller have the voucher's bytes, if there is one. */
  Voucher.@Nullable Reader admitting(CacheKey key, Voucher voucher, Type type, boolean bare) {
    int also = spec.awaitsRollout(key) ? previousVersion : service;
    for (Voucher.Reader reader : voucher.readers()) {
      boolean sameKey = reader.fingerprint() == key.fingerprint();
      boolean ours =
          (reader.service() == service || reader.service() == also)
              && Payload.isAbsentFor(reader.absentType(), type);
      // A scalar key says no more than the plain key does, so it stands for any key spelt so.
      if (bare ? sameKey || reader.fingerprint() == 0 || key.fingerprint() == 0 : sameKey && ours) {
        return reader;
      }
    }
    return null;
  }

  /** With the entry as its bytes, this stands for a voucher that a fill may join. */
  static Payload payload(CacheKey key, Voucher voucher, int absentType, byte[] bytes) {
    int flags = voucher.put() ? Payload.PUT : 0;
    return Payload.plain(
        voucher.loadedAt(),
        voucher.expiresAt(),
        voucher.loadMicros(),
        flags,
        key.fingerprint(),
        absentType,
        bytes);
  }

  Content content(long[] stamp, Payload own, @Nullable Payload standing) {
    byte[] hash = Voucher.hashOf(own.bytes());
    Voucher.Reader reader = new Voucher.Reader(service, own.fingerprint(), own.version());
    Optional<Voucher> joined =
        Optional.ofNullable(standing)
            .flatMap(payload -> Voucher.read(payload.bytes()))
            .filter(voucher -> Arrays.equals(hash, voucher.hash()))
            // Joining must not let a value outlive its own TTL, or cost a put its full one.
            .filter(voucher -> voucher.expiresAt() <= own.expiresAt() && !own.is(Payload.PUT))
            .filter(voucher -> voucher.readers().size() < MOST_READERS);
    if (joined.isPresent()) {
      Voucher voucher = joined.get();

      return Content.of(
          voucher.with(reader, own.dependencies()).toBytes(stamp),
          voucher.expiresAt() + lifetimes.grace());
    }

    boolean put = own.is(Payload.PUT);
    Voucher voucher =
        new Voucher(
            own.loadedAt(),
            own.expiresAt(),
            own.loadMicros(),
            put,
            hash,
            List.of(reader),
            own.dependencies());
    Content.Plain action = own.is(Payload.LASTING) ? Content.Plain.PERSIST : Content.Plain.SET;
    long until = own.expiresAt() + lifetimes.grace();
    return new Content(voucher.toBytes(stamp), until, action, own.bytes(), Content.Condition.NONE);
  }

  /**
   * Returns the same write with a voucher that names no reader, and that leaves the lease standing.
   */
  public static Content announcing(Content content) {
    Voucher whole = Voucher.read(content.entry()).orElseThrow();
    Voucher empty =
        new Voucher(
            whole.loadedAt(),
            whole.expiresAt(),
            0,
            false,
            whole.hash(),
            List.of(),
            Dependencies.NONE);
    return new Content(
        empty.toBytes(Entries.stamp(content.entry())),
        content.keepUntil(),
        content.action(),
        content.plain(),
        Content.Condition.KEEPING_LEASE);
  }

  /** Returns what keeps services apart in an entry that is no voucher. It is never 0. */
  long fingerprintInEntry(CacheKey key) {
    return (key.fingerprint() + service) | Long.MIN_VALUE;
  }
}
