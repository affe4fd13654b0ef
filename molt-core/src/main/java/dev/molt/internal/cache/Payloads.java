package dev.molt.internal.cache;

import dev.molt.adapter.Hit;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.codec.CheckingCodec;
import dev.molt.internal.codec.Compression;
import dev.molt.internal.codec.DeclaredTypes;
import dev.molt.internal.codec.Encryption;
import dev.molt.internal.codec.Numbers;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Voucher;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Fetched;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.PlainCache;
import dev.molt.spi.UncacheableException;
import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Turns one cache's values into payloads and back: codec, compression, encryption. Nothing that
 * goes wrong here reaches the caller (P6), and no codec's message is logged, as it may quote data.
 */
public final class Payloads {
  /**
   * A loaded value that never expires is loaded again after this, so that no voucher stays for good
   * (P7).
   */
  private static final long LASTING_MICROS = TimeUnit.DAYS.toMicros(30);

  /** Stands for a "not found" that a method with another return type has stored. */
  private record OtherType() {}

  private final CacheSpec spec;
  private final CacheSettings settings;
  private final Lifetimes lifetimes;
  private final Report report;
  private final short codecId;
  private final @Nullable PlainCache plain;
  private final Vouchers vouchers;

  public Payloads(CacheSpec spec, Lifetimes lifetimes, Report report) {
    this.spec = spec;
    this.settings = spec.settings();
    this.lifetimes = lifetimes;
    this.report = report;
    codecId = Payload.codecId(spec.codec().name());
    plain = spec.inPlace();
    vouchers = new Vouchers(spec, lifetimes);
  }

  /** Returns a payload that is loaded at time 0, or null if the value is not to be stored. */
  public @Nullable Payload encode(
      CacheKey key, @Nullable Object value, ValueSpec callers, boolean put) {
    try {
      long ttl = lifetimes.ttl(key, value, callers.ttl(), put);
      if (ttl <= 0) {
        return null;
      }
      int flags = put ? Payload.PUT : 0;
      byte[] bytes = plain == null ? null : written(plain, value);
      return bytes == null
          ? encode(key, value, callers.type(), ttl, flags)
          : asPlain(key, value, callers.type(), bytes, ttl, flags);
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

  private byte @Nullable [] written(PlainCache cache, @Nullable Object value) {
    try {
      return cache.write(value);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      report.warnOnce(
          "keeps values of %s in Molt's own entries, because its serializer threw %s. Other clients cannot read or delete those."
              .formatted(typeOf(value), e.getClass().getName()));
      return null;
    }
  }

  private @Nullable Payload asPlain(
      CacheKey key, @Nullable Object value, Type type, byte[] bytes, long ttl, int put) {
    if (bytes.length > settings.maxValueSize()) {
      return oversized(value);
    }
    report.encoded(bytes.length);
    boolean lasting = ttl == Lifetimes.LONGEST;
    int flags = put | (lasting ? Payload.LASTING : 0);
    return Payload.plain(
        0,
        lasting && put == 0 ? LASTING_MICROS : ttl,
        0,
        flags,
        key.fingerprint(),
        value == null ? Payload.absentType(type) : 0,
        bytes);
  }

  private @Nullable Payload oversized(@Nullable Object value) {
    report.uncacheable(
        CacheEvent.OVERSIZED,
        "does not store a value",
        "a %s is larger than max-value-size, %d bytes. Cache smaller pieces, or raise the limit."
            .formatted(typeOf(value), settings.maxValueSize()));
    return null;
  }

  private byte @Nullable [] body(Object value, Type type) throws IOException {
    byte[] body =
        spec.codec() instanceof CheckingCodec own
            ? own.encode(value, type, settings.maxValueSize())
            : spec.codec().encode(value, type);
    return body == null || body.length > settings.maxValueSize() ? null : body;
  }

  /** Says whether encoding the value now gives what the payload holds. */
  public boolean holds(CacheKey key, Payload payload, Object value, Type type) {
    try {
      return payload.is(Payload.PLAIN)
          ? Arrays.equals(payload.bytes(), Objects.requireNonNull(plain).write(value))
          : opened(key, payload).equals(ByteBuffer.wrap(Objects.requireNonNull(body(value, type))));
    } catch (IOException | GeneralSecurityException | RuntimeException | StackOverflowError e) {
      return false;
    }
  }

  private @Nullable Payload encode(
      CacheKey key, @Nullable Object value, Type type, long ttl, int put) throws IOException {
    int flags = put | (value == null ? Payload.ABSENT : 0);
    byte[] body =
        value == null
            ? ByteBuffer.allocate(Integer.BYTES).putInt(Payload.absentType(type)).array()
            : body(value, type);
    if (body == null) {
      return oversized(value);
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
    return new Payload(
        0, ttl, 0, settings.version(), codecId, flags, fingerprint(key), body, 0, body.length);
  }

  private long fingerprint(CacheKey key) {
    return plain == null ? key.fingerprint() : vouchers.fingerprintInEntry(key);
  }

  /**
   * Returns what stores a payload, beside what the key's valid entry holds for others, if anything.
   */
  public Content content(CacheKey key, long[] stamp, Payload own, @Nullable Payload others) {
    if (own.is(Payload.PLAIN)) {
      return vouchers.content(
          stamp, own, others != null && others.is(Payload.PLAIN) ? others : null);
    }
    byte[] entry =
        Entries.write(
            stamp,
            others == null || others.is(Payload.PLAIN) ? List.of(own) : List.of(own, others));
    Content.Plain action =
        key.address().plain() == null ? Content.Plain.KEEP : Content.Plain.UNLINK;
    return new Content(
        entry, own.expiresAt() + lifetimes.grace(), action, null, Content.Condition.NONE);
  }

  /** Takes the first payload that is within its TTL and can be decoded, and counts why not. */
  public Decoded read(CacheKey key, Fetched.Found found, Type type, boolean bare) {
    if (found.plain() != null || (plain != null && found.entry()[0] == Voucher.FORMAT)) {
      return Vouchers.matching(found.entry(), found.plain())
          .map(voucher -> readVouched(key, voucher, found, type, bare))
          .orElseGet(Decoded.Unmatched::new);
    }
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
        return new Decoded.Usable(hit.get(), payload, foreign);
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
    if (plain == null
        && foreign != null
        && foreign.fingerprint() != 0
        && payloads.stream().noneMatch(payload -> payload.fingerprint() == key.fingerprint())) {
      pointOutNamesake(key);
    }
    return new Decoded.Unusable(expired, foreign);
  }

  private Decoded readVouched(
      CacheKey key, Voucher voucher, Fetched.Found found, Type type, boolean bare) {
    if (voucher.readers().isEmpty()) {
      return new Decoded.Unusable(null, null);
    }
    Voucher.Reader own = vouchers.admitting(key, voucher, type, bare);
    Payload payload =
        own == null
            ? null
            : Vouchers.payload(
                key, voucher, bare ? 0 : own.absentType(), Objects.requireNonNull(found.plain()));
    if (voucher.expiresAt() <= found.now()) {
      boolean inGrace = voucher.expiresAt() + lifetimes.grace() > found.now();
      return new Decoded.Unusable(inGrace ? payload : null, null);
    }
    Optional<Hit> hit = payload == null ? Optional.empty() : decode(key, payload, type);
    if (payload != null && hit.isPresent()) {
      return new Decoded.Usable(hit.get(), payload, null);
    }
    report.count(payload == null ? CacheEvent.OTHER_VERSION : CacheEvent.UNDECODABLE);
    if (voucher.readers().stream().noneMatch(reader -> reader.fingerprint() == key.fingerprint())) {
      pointOutNamesake(key);
    }
    return new Decoded.Unusable(null, Vouchers.payload(key, voucher, 0, found.entry()));
  }

  private void pointOutNamesake(CacheKey key) {
    report.warnOnce(
        "keeps apart keys of %s that have one name in Redis but differ in their fields or their text. If they should share a value, set key = \"...\" to the properties that count."
            .formatted(typeOf(key.user())));
  }

  /** Takes the first payload that can be decoded, however old. */
  public Optional<Hit> readAnyAge(
      CacheKey key, byte[] entry, byte @Nullable [] plainBytes, Type type) {
    Decoded decoded = read(key, new Fetched.Found(entry, plainBytes, Long.MIN_VALUE), type, false);
    return decoded instanceof Decoded.Usable usable ? Optional.of(usable.hit()) : Optional.empty();
  }

  private boolean isOurs(CacheKey key, Payload payload) {

    return payload.codec() == codecId
        && payload.fingerprint() == fingerprint(key)
        && (payload.version() == settings.version()
            || (spec.awaitsRollout(key) && payload.version() == settings.version() - 1))
        && (payload.flags() & ~Payload.KNOWN_FLAGS) == 0
        && payload.is(Payload.ENCRYPTED) == (spec.encryption() != null)
        && (settings.cacheAbsent() || !payload.is(Payload.ABSENT));
  }

  /** Returns a copy of the value for this caller alone, or nothing if it cannot be decoded. */
  public Optional<Hit> decode(CacheKey key, Payload payload, Type type) {
    // A waiter is handed the payload of whichever key with its address was loaded.
    if (payload.is(Payload.PLAIN)) {
      return payload.fingerprint() == key.fingerprint()
              && Payload.isAbsentFor(payload.version(), type)
          ? decodePlain(payload.bytes(), type)
          : Optional.empty();
    }
    return payload.fingerprint() == fingerprint(key)
        ? checked(() -> open(key, payload, type), type)
        : Optional.empty();
  }

  public Optional<Hit> decodePlain(byte[] bytes, Type type) {
    return checked(() -> Objects.requireNonNull(plain).read(bytes, type), type);
  }

  private Optional<Hit> checked(Callable<@Nullable Object> decoding, Type type) {
    try {
      Object value = decoding.call();
      if (value instanceof OtherType) {
        return Optional.empty();
      }
      if (value == null) {
        return settings.cacheAbsent() ? Optional.of(new Hit(null)) : Optional.empty();
      }
      // A user's codec may return whatever another release stored.
      Class<?> declared = DeclaredTypes.rawOf(type);
      Object typed = declared.isInstance(value) ? value : Numbers.as(declared, value);
      if (declared.isInstance(typed)) {
        return Optional.of(new Hit(typed));
      }
      report.warnOnce(
          "reloads entries that come back as %s where %s is declared. If that goes on, its serializer loses the type, or methods with different types share a key."
              .formatted(typeOf(value), declared.getName()));
      return Optional.empty();
    } catch (Exception | LinkageError | StackOverflowError e) {
      report.warnOnce(
          "reloads entries that it cannot decode (%s). That is expected after a change of the value's class or of an encryption key. If it goes on, its serializer cannot read what it writes."
              .formatted(e.getClass().getName()));
      return Optional.empty();
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
  private @Nullable Object open(CacheKey key, Payload payload, Type type)
      throws IOException, GeneralSecurityException {
    ByteBuffer body = opened(key, payload);
    if (payload.is(Payload.ABSENT)) {
      return !body.hasRemaining() || Payload.isAbsentFor(body.getInt(), type)
          ? null
          : new OtherType();
    }
    return spec.codec().decode(body.array(), body.position(), body.remaining(), type);
  }

  /** Returns the body as the codec gave it. */
  private ByteBuffer opened(CacheKey key, Payload payload)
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
    return ByteBuffer.wrap(bytes, offset, length);
  }

  private byte[] binding(CacheKey key, int version, int flags) {
    return Payload.binding(version, codecId, flags, key.address().entryKey());
  }

  private static String typeOf(@Nullable Object value) {
    return value == null ? "null" : value.getClass().getName();
  }
}
