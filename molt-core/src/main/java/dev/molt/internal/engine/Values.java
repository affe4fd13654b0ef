package dev.molt.internal.engine;

import dev.molt.internal.codec.Compression;
import dev.molt.internal.codec.DeclaredTypes;
import dev.molt.internal.codec.Encryption;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Read;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.UncacheableException;
import java.io.IOException;
import java.lang.reflect.Type;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns one cache's values into payloads and back: codec, compression, encryption. Nothing that
 * goes wrong here reaches the caller (P6), and no codec's message is logged, as it may quote data.
 */
final class Values {
  private final CacheSpec spec;
  private final CacheSettings settings;
  private final Lifetimes lifetimes;
  private final Report report;
  private final short codecId;

  Values(CacheSpec spec, Lifetimes lifetimes, Report report) {
    this.spec = spec;
    this.settings = spec.settings();
    this.lifetimes = lifetimes;
    this.report = report;
    codecId = Payload.codecId(spec.codec().name());
  }

  /** Returns a payload that is loaded at time 0, or null if the value is not to be stored. */
  @Nullable Payload encode(Key key, @Nullable Object value, Caller caller, boolean put) {
    try {
      long ttl = lifetimes.ttl(key, value, caller, put);
      return ttl <= 0 ? null : encode(key, value, caller.type(), ttl, put ? Payload.PUT : 0);
    } catch (UncacheableException e) {
      report.uncacheable(CacheEvent.UNCACHEABLE_VALUE, "does not store a value", e.getMessage());
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      report.uncacheable(
          CacheEvent.UNCACHEABLE_VALUE,
          "does not store a value",
          "the codec '%s' or the TTL function threw %s for a %s. Fix that, or cache a plainer type."
              .formatted(settings.codec(), e.getClass().getName(), typeOf(value)));
    }
    return null;
  }

  private @Nullable Payload encode(Key key, @Nullable Object value, Type type, long ttl, int put)
      throws IOException {
    int flags = put | (value == null ? Payload.ABSENT : 0);
    byte[] body = value == null ? new byte[0] : spec.codec().encode(value, type);
    if (body.length > settings.maxValueSize()) {
      report.uncacheable(
          CacheEvent.OVERSIZED,
          "does not store a value",
          "a %s is larger than max-value-size, %d bytes. Cache smaller pieces, or raise the limit."
              .formatted(typeOf(value), settings.maxValueSize()));
      return null;
    }
    Integer threshold = settings.compressAbove();
    if (threshold != null && body.length > threshold) {
      byte[] compressed = Compression.compress(body);
      if (compressed.length < body.length) {
        body = compressed;
        flags |= Payload.COMPRESSED;
      }
    }
    if (spec.encryption() != null) {
      flags |= Payload.ENCRYPTED;
      body = spec.encryption().encrypt(body, binding(key, settings.version(), flags));
    }
    report.encoded(body.length);
    return new Payload(0, ttl, 0, settings.version(), codecId, flags, body, 0, body.length);
  }

  /** Takes the first payload that is within its TTL and can be decoded, and counts why not. */
  Reading read(Key key, Read.Found found, Type type) {
    List<Payload> payloads = Entries.payloads(found.entry());
    CacheEvent problem = payloads.isEmpty() ? CacheEvent.CORRUPT : null;
    Payload foreign = null;
    Payload expired = null;
    for (Payload payload : payloads) {
      boolean ours = isOurs(key, payload);
      if (payload.expiresAt() <= found.now()) {
        if (ours && expired == null && payload.expiresAt() + lifetimes.grace() > found.now()) {
          expired = payload;
        }
        continue;
      }
      Optional<Hit> hit = ours ? decode(key, payload, type) : Optional.empty();
      if (hit.isPresent()) {
        return new Reading.Usable(hit.get().value(), payload, foreign);
      }
      problem =
          ours ? CacheEvent.UNDECODABLE : problem == null ? CacheEvent.OTHER_VERSION : problem;
      // A cache that encrypts does not write another release's plain text back.
      if (foreign == null && (spec.encryption() == null || payload.is(Payload.ENCRYPTED))) {
        foreign = payload;
      }
    }
    if (problem != null) {
      report.count(problem);
    }
    return new Reading.Unusable(expired, foreign);
  }

  /** Takes the first payload that can be decoded, however old. */
  Optional<Hit> readAnyAge(Key key, byte[] entry, Type type) {
    return Entries.payloads(entry).stream()
        .filter(payload -> isOurs(key, payload))
        .flatMap(payload -> decode(key, payload, type).stream())
        .findFirst();
  }

  private boolean isOurs(Key key, Payload payload) {
    boolean awaitsRollout = key.address().stripe() >= settings.versionRollout() * Stripes.COUNT;
    return payload.codec() == codecId
        && (payload.version() == settings.version()
            || (awaitsRollout && payload.version() == settings.version() - 1))
        && (payload.flags() & ~Payload.KNOWN_FLAGS) == 0
        && payload.is(Payload.ENCRYPTED) == (spec.encryption() != null)
        && (settings.cacheAbsent() || !payload.is(Payload.ABSENT));
  }

  /** Returns a copy of the value for this caller alone, or nothing if it cannot be decoded. */
  Optional<Hit> decode(Key key, Payload payload, Type type) {
    try {
      Object value = open(key, payload, type);
      // A user's codec may return whatever another release stored.
      boolean fits = value == null || DeclaredTypes.rawOf(type).isInstance(value);
      return fits ? Optional.of(new Hit(value)) : Optional.empty();
    } catch (IOException
        | GeneralSecurityException
        | RuntimeException
        | LinkageError
        | StackOverflowError e) {
      report.warnOnce(
          "reloads entries that it cannot decode (%s). That is expected after a change of the value's class or of an encryption key."
              .formatted(e.getClass().getName()));
      return Optional.empty();
    }
  }

  private @Nullable Object open(Key key, Payload payload, Type type)
      throws IOException, GeneralSecurityException {
    byte[] bytes = payload.bytes();
    int offset = payload.offset();
    int length = payload.length();
    Encryption encryption = spec.encryption();
    if (encryption != null) {
      byte[] binding = binding(key, payload.version(), payload.flags());
      bytes = encryption.decrypt(bytes, offset, length, binding);
      offset = 0;
      length = bytes.length;
    }
    if (payload.is(Payload.COMPRESSED)) {
      bytes = Compression.decompress(bytes, offset, length, settings.maxValueSize());
      offset = 0;
      length = bytes.length;
    }
    return payload.is(Payload.ABSENT) ? null : spec.codec().decode(bytes, offset, length, type);
  }

  private byte[] binding(Key key, int version, int flags) {
    return Payload.binding(version, codecId, flags, key.address().entryKey());
  }

  private static String typeOf(@Nullable Object value) {
    return value == null ? "null" : value.getClass().getName();
  }
}
