package dev.molt.internal.format;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Reads and writes the bytes of an entry. Numbers are big-endian.
 *
 * <pre>
 * entry   = format:1 count:1 id:8*count payload [payload]
 * payload = length:4 crc32c:4 loadedAt:8 expiresAt:8 loadMicros:4 version:4 codec:2 flags:1 body
 * </pre>
 */
public final class Entries {
  public static final byte FORMAT = 1;

  private static final int CHECKED_FROM = 8;
  private static final int VERSION_AT = 28;
  private static final int PAYLOAD_HEADER = 35;
  private static final int MAX_PAYLOADS = 2;

  private Entries() {}

  public static byte[] write(long[] stamp, List<Payload> payloads) {
    int size = headerSize(stamp.length);
    for (Payload payload : payloads) {
      size += PAYLOAD_HEADER + payload.length();
    }
    ByteBuffer out = ByteBuffer.allocate(size).put(FORMAT).put((byte) stamp.length);
    for (long id : stamp) {
      out.putLong(id);
    }
    for (Payload payload : payloads) {
      int start = out.position();
      out.putInt(payload.length()).putInt(0);
      out.putLong(payload.loadedAt()).putLong(payload.expiresAt()).putInt(payload.loadMicros());
      out.putInt(payload.version()).putShort(payload.codec()).put((byte) payload.flags());
      out.put(payload.bytes(), payload.offset(), payload.length());
      out.putInt(start + Integer.BYTES, checksum(out.array(), start, payload.length()));
    }
    return out.array();
  }

  /** Says whether the bytes start as an entry of this format does. */
  public static boolean hasHeader(byte[] entry) {
    return entry.length >= 2 && entry[0] == FORMAT && entry.length >= headerSize(count(entry));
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
    if (!hasHeader(entry)) {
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
        intact.add(
            new Payload(
                in.getLong(),
                in.getLong(),
                in.getInt(),
                in.getInt(),
                in.getShort(),
                Byte.toUnsignedInt(in.get()),
                entry,
                start + PAYLOAD_HEADER,
                length));
      }
      in.position(start + PAYLOAD_HEADER + length);
    }
    return intact;
  }

  /**
   * Tells one entry of a key from another without sending all of it: its length, then its bytes up
   * to the first payload's time. The acquire script computes the same.
   */
  public static byte[] signature(byte[] entry) {
    int length = Math.min(entry.length, headerSize(count(entry)) + CHECKED_FROM + Long.BYTES);
    return ByteBuffer.allocate(Integer.BYTES + length)
        .putInt(entry.length)
        .put(entry, 0, length)
        .array();
  }

  /** Says whether two entries of one key hold the same value, as the fill script does. */
  public static boolean holdSameValue(byte[] a, byte[] b) {
    int from = headerSize(count(b)) + VERSION_AT;
    return a.length == b.length && Arrays.equals(a, from, a.length, b, from, b.length);
  }

  private static int count(byte[] entry) {
    return Byte.toUnsignedInt(entry[1]);
  }

  private static int headerSize(int tokens) {
    return 2 + tokens * Long.BYTES;
  }

  private static int checksum(byte[] entry, int start, int bodyLength) {
    CRC32C crc = new CRC32C();
    crc.update(entry, start + CHECKED_FROM, PAYLOAD_HEADER - CHECKED_FROM + bodyLength);
    return (int) crc.getValue();
  }
}
