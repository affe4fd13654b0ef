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
 * voucher = format:1 count:1 id:8*count loadedAt:8 ttlMillis:5 loadMillis:2 flags:1 hash:12
 *           [dependencies] reader+
 * reader  = parts:1 service:4 [fingerprint:8] [absentType:4]
 * </pre>
 *
 * @param put whether the bytes were put rather than loaded
 * @param hash the start of the bytes' SHA-256
 * @param dependencies what the loads of all its readers were built from
 */
@SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
public record Voucher(
    long loadedAt,
    long expiresAt,
    int loadMicros,
    boolean put,
    byte[] hash,
    List<Voucher.Reader> readers,
    Dependencies dependencies) {
  public static final byte FORMAT = 2;

  /** How far behind the token ids the hash is. */
  static final int HASH_AT = 16;

  private static final int HASH_BYTES = 12;
  private static final int PUT = 1;
  private static final int HAS_DEPENDENCIES = 2;
  private static final int HAS_FINGERPRINT = 1;
  private static final int HAS_ABSENT_TYPE = 2;

  /**
   * One service's load for one key.
   *
   * @param service identifies the service and its schema version
   * @param fingerprint identifies the key, or is 0 if the plain key does
   * @param absentType identifies the type that was not found, or is 0
   */
  public record Reader(int service, long fingerprint, int absentType) {}

  public static int serviceId(String service, int version) {
    return (int) Hashes.of(service + ':' + version);
  }

  public static byte[] hashOf(byte[] plain) {
    return Arrays.copyOf(Hashes.sha256(plain), HASH_BYTES);
  }

  public boolean isFor(byte @Nullable [] plain) {
    return plain != null && Arrays.equals(hash, hashOf(plain));
  }

  static boolean hasDependencies(byte[] voucher, int afterHeader) {
    int flagsAt = afterHeader + HASH_AT - 1;
    return flagsAt < voucher.length && (voucher[flagsAt] & HAS_DEPENDENCIES) != 0;
  }

  public Voucher with(Reader another, Dependencies its) {
    List<Reader> more = new ArrayList<>(readers);
    more.add(another);
    return new Voucher(loadedAt, expiresAt, loadMicros, put, hash, more, dependencies.and(its));
  }

  public byte[] toBytes(long[] stamp) {
    int most =
        Entries.headerSize(stamp.length)
            + HASH_AT
            + HASH_BYTES
            + dependencies.size()
            + 17 * readers.size();
    long loadMillis = Math.min((loadMicros + 999L) / 1000, 0xFFFF);
    byte[] bytes = new byte[most];
    ByteBuffer out = Entries.start(bytes, FORMAT, stamp).putLong(loadedAt);
    int flags = (put ? PUT : 0) | (dependencies.isEmpty() ? 0 : HAS_DEPENDENCIES);
    out.putLong(((expiresAt - loadedAt) / 1000) << 24 | loadMillis << 8 | flags).put(hash);
    dependencies.writeTo(out);
    for (Reader reader : readers) {
      int parts =
          (reader.fingerprint == 0 ? 0 : HAS_FINGERPRINT)
              | (reader.absentType == 0 ? 0 : HAS_ABSENT_TYPE);
      out.put((byte) parts).putInt(reader.service);
      if (reader.fingerprint != 0) {
        out.putLong(reader.fingerprint);
      }
      if (reader.absentType != 0) {
        out.putInt(reader.absentType);
      }
    }
    return Arrays.copyOf(bytes, out.position());
  }

  /** Returns nothing for any other bytes. */
  public static Optional<Voucher> read(byte @Nullable [] entry) {
    if (entry == null || !Entries.hasHeader(entry) || entry[0] != FORMAT) {
      return Optional.empty();
    }
    try {
      ByteBuffer in = ByteBuffer.wrap(entry).position(Entries.headerSize(Entries.count(entry)));
      long loadedAt = in.getLong();
      long packed = in.getLong();
      byte[] hash = new byte[HASH_BYTES];
      in.get(hash);
      Dependencies dependencies =
          (packed & HAS_DEPENDENCIES) == 0 ? Dependencies.NONE : Dependencies.read(in);
      List<Reader> readers = new ArrayList<>(1);
      while (in.hasRemaining()) {
        int parts = in.get();
        if ((parts & ~(HAS_FINGERPRINT | HAS_ABSENT_TYPE)) != 0) {
          break; // The length of an unknown part is unknown too.
        }
        int service = in.getInt();
        long fingerprint = (parts & HAS_FINGERPRINT) == 0 ? 0 : in.getLong();
        readers.add(
            new Reader(service, fingerprint, (parts & HAS_ABSENT_TYPE) == 0 ? 0 : in.getInt()));
      }
      long expiresAt = loadedAt + (packed >>> 24) * 1000;
      int loadMicros = (int) (packed >>> 8 & 0xFFFF) * 1000;
      return Optional.of(
          new Voucher(
              loadedAt, expiresAt, loadMicros, (packed & PUT) != 0, hash, readers, dependencies));
    } catch (BufferUnderflowException cutShort) {
      return Optional.empty();
    }
  }
}
