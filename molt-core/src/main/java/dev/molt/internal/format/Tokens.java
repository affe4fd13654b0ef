package dev.molt.internal.format;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the bytes of a token, which the scripts write.
 *
 * <pre>
 * token = id:8 history:8 created:8 mark:8
 * </pre>
 */
public final class Tokens {
  private static final int SIZE = 32;

  private Tokens() {}

  public static boolean isToken(byte[] bytes) {
    return bytes.length == SIZE;
  }

  public static long id(byte[] token) {
    return ByteBuffer.wrap(token).getLong(0);
  }

  /**
   * Returns the start of the {@code master_replid} that it was made under, or 0 if none is kept.
   */
  public static long history(byte[] token) {
    return ByteBuffer.wrap(token).getLong(8);
  }

  /** Returns the history of a server with this {@code master_replid}, or 0 if it is no such id. */
  public static long historyOf(String replicationId) {
    return replicationId.matches("[0-9a-f]{16,}")
        ? Long.parseUnsignedLong(replicationId, 0, 16, 16)
        : 0;
  }

  /** Returns microseconds on the store's clock. */
  public static long created(byte[] token) {
    return ByteBuffer.wrap(token).getLong(16);
  }

  /** Returns what stands for a token in a wide dependency. It changes with each mark. */
  public static long wideId(long id, long mark) {
    return id ^ mark;
  }

  public static long mark(byte[] token) {
    return ByteBuffer.wrap(token).getLong(24);
  }

  /** Says whether these bytes are a token that a clear made, which gives it an odd time. */
  public static boolean isFromClear(byte @Nullable [] bytes) {
    return bytes != null && isToken(bytes) && created(bytes) % 2 == 1;
  }
}
