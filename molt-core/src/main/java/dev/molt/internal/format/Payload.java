package dev.molt.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Type;

/**
 * One encoded value with what a reader must know about it. Times are microseconds on the store's
 * clock.
 *
 * @param loadedAt when the source was read
 * @param expiresAt when the value's TTL ends
 * @param loadMicros how long the load took
 * @param version the schema version, or for plain bytes their {@link #absentType}
 * @param codec identifies the codec
 * @param flags the sum of the constants in this class
 * @param fingerprint identifies the key that it was made for, or is 0 if its name does
 * @param bytes holds the body, which is not copied out of its entry
 * @param offset where the body starts
 * @param length the body's size
 * @param dependencies what the value was built from
 */
@SuppressWarnings("ArrayRecordComponent") // A view of stored bytes: never compared, never changed.
public record Payload(
    long loadedAt,
    long expiresAt,
    int loadMicros,
    int version,
    short codec,
    int flags,
    long fingerprint,
    byte[] bytes,
    int offset,
    int length,
    Dependencies dependencies) {
  public static final int ABSENT = 1;
  public static final int PUT = 2;
  public static final int COMPRESSED = 4;
  public static final int ENCRYPTED = 8;
  public static final int KNOWN_FLAGS = ABSENT | PUT | COMPRESSED | ENCRYPTED;

  /** The body is the application's bytes, for a plain key. An entry never has this flag. */
  public static final int PLAIN = 1 << 8;

  /** The plain key gets no expiry. An entry never has this flag. */
  public static final int LASTING = 1 << 9;

  private static final byte[] NO_BYTES = {};

  /** Makes the payload of a value with no dependencies. */
  public Payload(
      long loadedAt,
      long expiresAt,
      int loadMicros,
      int version,
      short codec,
      int flags,
      long fingerprint,
      byte[] bytes,
      int offset,
      int length) {
    this(
        loadedAt,
        expiresAt,
        loadMicros,
        version,
        codec,
        flags,
        fingerprint,
        bytes,
        offset,
        length,
        Dependencies.NONE);
  }

  /** Returns the payload of a plain key's bytes. */
  public static Payload plain(
      long from, long until, int took, int flags, long key, int absentType, byte[] body) {
    return new Payload(
        from, until, took, absentType, (short) 0, flags | PLAIN, key, body, 0, body.length);
  }

  /** Returns what identifies the type that was not found. 0 stands for any type. */
  public static int absentType(Type declared) {
    return declared.equals(Object.class) ? 0 : declared.getTypeName().hashCode();
  }

  /** Says whether a "not found" of that type is one for a reader of the declared type too. */
  public static boolean isAbsentFor(int absentType, Type declared) {
    return absentType == 0 || declared.equals(Object.class) || absentType == absentType(declared);
  }

  /** Returns what identifies the codec of this name. */
  public static short codecId(String name) {
    return (short) name.hashCode();
  }

  /** What an encrypted value is bound to, so that it cannot be moved or read in another way. */
  public static byte[] binding(int version, short codec, int flags, String entryKey) {
    return (version + ":" + codec + ":" + flags + ":" + entryKey).getBytes(UTF_8);
  }

  public boolean is(int flag) {
    return (flags & flag) != 0;
  }

  /** Returns what is known of the value, which keeps none of its bytes. */
  public Payload withoutBody() {
    return new Payload(
        loadedAt, expiresAt, loadMicros, version, codec, flags, fingerprint, NO_BYTES, 0, 0);
  }

  /** Returns this payload with its TTL counted from another time. */
  public Payload timed(long readAt, long tookMicros) {
    int took = (int) Math.min(tookMicros, Integer.MAX_VALUE);
    long expiry = readAt + (expiresAt - loadedAt);
    return new Payload(
        readAt,
        expiry,
        took,
        version,
        codec,
        flags,
        fingerprint,
        bytes,
        offset,
        length,
        dependencies);
  }

  public Payload with(Dependencies list) {
    return new Payload(
        loadedAt,
        expiresAt,
        loadMicros,
        version,
        codec,
        flags,
        fingerprint,
        bytes,
        offset,
        length,
        list);
  }
}
