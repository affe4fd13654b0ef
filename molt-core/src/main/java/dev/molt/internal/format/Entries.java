package dev.molt.internal.format;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads and writes the bytes of an entry. Numbers are big-endian.
 *
 * <pre>
 * entry   = format:1 count:1 id:8*count payload [payload]
 * payload = length:4 crc32c:4 loadedAt:8 expiresAt:8 loadMicros:4 version:4 codec:2 flags:1 body
 * body    = [fingerprint:8] [dependencies] value
 * </pre>
 *
 * <p>A {@link Voucher} has the same header.
 */
public final class Entries {
  public static final byte FORMAT = 1;

  private static final int CHECKED_FROM = 8;
  private static final int VERSION_AT = 28;
  private static final int PAYLOAD_HEADER = 35;
  private static final int MAX_PAYLOADS = 2;
  private static final int HAS_FINGERPRINT = 16;

  /**
   * A release that does not know this flag passes over the payload, and keeps it beside its own.
   */
  private static final int HAS_DEPENDENCIES = 32;

  private Entries() {}

  public static byte[] write(long[] stamp, List<Payload> payloads) {
    int size = headerSize(stamp.length);
    for (Payload payload : payloads) {
      size += PAYLOAD_HEADER + bodyLength(payload);
    }
    byte[] entry = new byte[size];
    ByteBuffer out = start(entry, FORMAT, stamp);
    for (Payload payload : payloads) {
      int start = out.position();
      out.putInt(bodyLength(payload)).putInt(0);
      out.putLong(payload.loadedAt()).putLong(payload.expiresAt()).putInt(payload.loadMicros());
      out.putInt(payload.version()).putShort(payload.codec());
      int flags = payload.flags() | (payload.dependencies().isEmpty() ? 0 : HAS_DEPENDENCIES);
      if (payload.fingerprint() == 0) {
        out.put((byte) flags);
      } else {
        out.put((byte) (flags | HAS_FINGERPRINT)).putLong(payload.fingerprint());
      }
      payload.dependencies().writeTo(out);
      out.put(payload.bytes(), payload.offset(), payload.length());
      out.putInt(start + Integer.BYTES, checksum(entry, start, bodyLength(payload)));
    }
    return entry;
  }

  private static int bodyLength(Payload payload) {
    return payload.length()
        + (payload.fingerprint() == 0 ? 0 : Long.BYTES)
        + payload.dependencies().size();
  }

  /** Writes the header, and returns a buffer for the rest. */
  static ByteBuffer start(byte[] entry, byte format, long[] stamp) {
    ByteBuffer out = ByteBuffer.wrap(entry).put(format).put((byte) stamp.length);
    for (long id : stamp) {
      out.putLong(id);
    }
    return out;
  }

  /** Says whether the bytes start as an entry or a voucher does. */
  public static boolean hasHeader(byte[] entry) {
    return entry.length >= 2
        && (entry[0] == FORMAT || entry[0] == Voucher.FORMAT)
        && entry.length >= headerSize(count(entry));
  }

  /** Says whether the entry was stored under exactly these token ids. */
  public static boolean isStamped(byte[] entry, long[] ids) {
    if (!hasHeader(entry) || count(entry) != ids.length) {
      return false;
    }
    ByteBuffer in = ByteBuffer.wrap(entry);
    for (int i = 0; i < ids.length; i++) {
      if (in.getLong(headerSize(i)) != ids[i]) {
        return false;
      }
    }
    return true;
  }

  /** Returns the token ids of an entry that has a header. */
  public static long[] stamp(byte[] entry) {
    long[] ids = new long[count(entry)];
    ByteBuffer.wrap(entry, 2, ids.length * Long.BYTES).asLongBuffer().get(ids);
    return ids;
  }

  /** Returns the intact payloads, newest first. No stored length is trusted or allocated. */
  public static List<Payload> payloads(byte[] entry) {
    if (!hasHeader(entry) || entry[0] != FORMAT) {
      return List.of();
    }
    List<Payload> intact = new ArrayList<>(MAX_PAYLOADS);
    ByteBuffer in = ByteBuffer.wrap(entry).position(headerSize(count(entry)));
    for (int i = 0; i < MAX_PAYLOADS && in.remaining() >= PAYLOAD_HEADER; i++) {
      int start = in.position();
      int length = in.getInt();
      if (length < 0 || length > entry.length - start - PAYLOAD_HEADER) {
        break;
      }
      if (in.getInt() == checksum(entry, start, length)) {
        intact.add(payload(entry, in, start + PAYLOAD_HEADER + length));
      }
      in.position(start + PAYLOAD_HEADER + length);
    }
    return intact;
  }

  private static Payload payload(byte[] entry, ByteBuffer in, int end) {
    long loadedAt = in.getLong();
    long expiresAt = in.getLong();
    int loadMicros = in.getInt();
    int version = in.getInt();
    short codec = in.getShort();
    int flags = Byte.toUnsignedInt(in.get());
    long fingerprint = 0;
    if ((flags & HAS_FINGERPRINT) != 0 && end - in.position() >= Long.BYTES) {
      flags -= HAS_FINGERPRINT;
      fingerprint = in.getLong();
    }
    Dependencies dependencies = Dependencies.NONE;
    if ((flags & HAS_DEPENDENCIES) != 0) {
      try {
        dependencies = Dependencies.read(in.limit(end));
        flags -= HAS_DEPENDENCIES;
      } catch (BufferUnderflowException cutShort) {
        // The flag stays, and no reader takes a payload that has it.
      }
      in.limit(entry.length);
    }
    return new Payload(
        loadedAt,
        expiresAt,
        loadMicros,
        version,
        codec,
        flags,
        fingerprint,
        entry,
        in.position(),
        end - in.position(),
        dependencies);
  }

  /** Returns what the values of an entry or a voucher depend on. It counts only while all do. */
  public static Dependencies dependencies(byte[] entry) {
    if (!mayHaveDependencies(entry)) {
      return Dependencies.NONE;
    }
    return entry[0] == FORMAT
        ? payloads(entry).stream()
            .map(Payload::dependencies)
            .reduce(Dependencies.NONE, Dependencies::and)
        : Voucher.read(entry).map(Voucher::dependencies).orElse(Dependencies.NONE);
  }

  /** Looks at the flags alone, so that a hit with no dependencies pays nothing for them. */
  private static boolean mayHaveDependencies(byte[] entry) {
    if (!hasHeader(entry)) {
      return false;
    }
    int start = headerSize(count(entry));
    if (entry[0] != FORMAT) {
      return Voucher.hasDependencies(entry, start);
    }
    return entry.length - start >= PAYLOAD_HEADER
        && ((entry[start + PAYLOAD_HEADER - 1] & HAS_DEPENDENCIES) != 0
            || ByteBuffer.wrap(entry).getInt(start) != entry.length - start - PAYLOAD_HEADER);
  }

  /**
   * Returns when the newest value of an entry or a voucher was loaded, or 0 if it has none. The
   * anchor script reads the same bytes.
   */
  public static long loadedAt(byte[] entry) {
    int at = headerSize(count(entry)) + (entry[0] == FORMAT ? CHECKED_FROM : 0);
    return entry.length < at + Long.BYTES ? 0 : ByteBuffer.wrap(entry).getLong(at);
  }

  /**
   * Tells one entry of a key from another without sending all of it: its length, then its bytes up
   * to the first payload's time. The acquire script computes the same.
   */
  public static byte[] signature(byte[] entry) {
    int length = signedBytes(entry);
    return ByteBuffer.allocate(Integer.BYTES + length)
        .putInt(entry.length)
        .put(entry, 0, length)
        .array();
  }

  /** Returns a number that changes when a key is stored again. It hashes the signature's bytes. */
  public static int versionOf(byte[] entry) {
    int version = entry.length;
    for (int i = signedBytes(entry) - 1; i >= 0; i--) {
      version = 31 * version + entry[i];
    }
    return version;
  }

  private static int signedBytes(byte[] entry) {
    return Math.min(entry.length, headerSize(count(entry)) + CHECKED_FROM + Long.BYTES);
  }

  /** Says whether two entries of one key hold the same value, as the put script does. */
  public static boolean holdSameValue(byte[] a, byte[] b) {
    int from = valueAt(b);
    return a.length == b.length && Arrays.equals(a, from, a.length, b, from, b.length);
  }

  /** Returns where the part of an entry starts that does not depend on when it was made. */
  public static int valueAt(byte[] entry) {
    return headerSize(count(entry)) + (entry[0] == FORMAT ? VERSION_AT : Voucher.HASH_AT);
  }

  static int count(byte[] entry) {
    return Byte.toUnsignedInt(entry[1]);
  }

  static int headerSize(int tokens) {
    return 2 + tokens * Long.BYTES;
  }

  private static int checksum(byte[] entry, int start, int bodyLength) {
    return Hashes.crc32c(entry, start + CHECKED_FROM, PAYLOAD_HEADER - CHECKED_FROM + bodyLength);
  }
}
