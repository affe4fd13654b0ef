package dev.molt.internal.format;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Molt's entry in the in-place layout. It vouches for the bytes at a plain key, and says who loaded
 * them. The usual one has 43 bytes, which Redis keeps in one allocation.
 *
 * <pre>
 * voucher = format:1 count:1 id:8*count loadedAt:8 ttlMillis:5 loadMillis:2 flags:1 hash:12 reader+
 * reader  = parts:1 service:4 [fingerprint:8] [length:4 crc32c:4 bytes]
 * </pre>
 *
 * @param put whether the bytes were put rather than loaded
 * @param hash the start of the bytes' SHA-256
 */
@SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
public record Voucher(
    long loadedAt,
    long expiresAt,
    int loadMicros,
    boolean put,
    byte[] hash,
    List<Voucher.Reader> readers) {
  public static final byte FORMAT = 2;

  /** How far behind the token ids the hash is. */
  static final int HASH_AT = 16;

  private static final int HASH_BYTES = 12;
  private static final int HAS_FINGERPRINT = 1;
  private static final int HAS_BYTES = 2;

  /**
   * One service's load for one key.
   *
   * @param service identifies the service and its schema version
   * @param fingerprint identifies the key, or is 0 if the plain key does
   * @param own what it loaded, if that differs from the plain key's bytes
   */
  public record Reader(int service, long fingerprint, byte @Nullable [] own) {}

  public static int serviceId(String service, int version) {
    return (int) Hashes.of(service + ':' + version);
  }

  public static byte[] hashOf(byte[] plain) {
    return Arrays.copyOf(Hashes.sha256(plain), HASH_BYTES);
  }

  public boolean isFor(byte @Nullable [] plain) {
    return plain != null && Arrays.equals(hash, hashOf(plain));
  }

  public Voucher with(Reader another) {
    List<Reader> more = new ArrayList<>(readers);
    more.add(another);
    return new Voucher(loadedAt, expiresAt, loadMicros, put, hash, more);
  }

  public byte[] toBytes(long[] stamp) {
    int most = Entries.headerSize(stamp.length) + HASH_AT + HASH_BYTES;
    for (Reader reader : readers) {
      most += 21 + (reader.own == null ? 0 : reader.own.length);
    }
    long loadMillis = Math.min((loadMicros + 999L) / 1000, 0xFFFF);
    byte[] bytes = new byte[most];
    ByteBuffer out = Entries.start(bytes, FORMAT, stamp).putLong(loadedAt);
    out.putLong(((expiresAt - loadedAt) / 1000) << 24 | loadMillis << 8 | (put ? 1 : 0)).put(hash);
    for (Reader reader : readers) {
      byte[] own = reader.own;
      int parts = (reader.fingerprint == 0 ? 0 : HAS_FINGERPRINT) | (own == null ? 0 : HAS_BYTES);
      out.put((byte) parts).putInt(reader.service);
      if (reader.fingerprint != 0) {
        out.putLong(reader.fingerprint);
      }
      if (own != null) {
        out.putInt(own.length).putInt(Hashes.crc32c(own, 0, own.length)).put(own);
      }
    }
    return Arrays.copyOf(bytes, out.position());
  }

  /** Returns nothing for any other bytes. No stored length is trusted or allocated. */
  public static Optional<Voucher> read(byte @Nullable [] entry) {
    if (entry == null || !Entries.hasHeader(entry) || entry[0] != FORMAT) {
      return Optional.empty();
    }
    try {
      ByteBuffer in = ByteBuffer.wrap(entry).position(Entries.headerSize(Entries.count(entry)));
      long loadedAt = in.getLong();
      long packed = in.getLong();
      byte[] hash = take(in, HASH_BYTES);
      List<Reader> readers = new ArrayList<>(1);
      while (in.hasRemaining()) {
        readReader(in).ifPresent(readers::add);
      }
      long expiresAt = loadedAt + (packed >>> 24) * 1000;
      int loadMicros = (int) (packed >>> 8 & 0xFFFF) * 1000;
      return Optional.of(
          new Voucher(loadedAt, expiresAt, loadMicros, (packed & 1) != 0, hash, readers));
    } catch (BufferUnderflowException cutShort) {
      return Optional.empty();
    }
  }

  private static Optional<Reader> readReader(ByteBuffer in) {
    int parts = in.get();
    int service = in.getInt();
    long fingerprint = (parts & HAS_FINGERPRINT) == 0 ? 0 : in.getLong();
    if ((parts & HAS_BYTES) == 0) {
      return Optional.of(new Reader(service, fingerprint, null));
    }
    int length = in.getInt();
    int checksum = in.getInt();
    byte[] own = take(in, length);
    return checksum == Hashes.crc32c(own, 0, length)
        ? Optional.of(new Reader(service, fingerprint, own))
        : Optional.empty();
  }

  private static byte[] take(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
