package dev.molt.internal.redis;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Which tokens of a server count. A restart or a failover can bring back a token that was deleted,
 * so a token from another history is treated as missing (P3).
 *
 * @param history the start of the server's {@code master_replid}, or 0 to accept any
 * @param notBefore the earliest creation time, for servers that do not tell their history
 */
record Trust(long history, long notBefore) {
  static final Trust ANY = new Trust(0, 0);

  private static final int TOKEN_SIZE = 32;

  /** Returns the token's id, or 0 if it is missing or not trusted. */
  long idOf(byte @Nullable [] token) {
    if (token == null || token.length != TOKEN_SIZE) {
      return 0;
    }
    ByteBuffer in = ByteBuffer.wrap(token);
    boolean trusted = (history == 0 || in.getLong(8) == history) && in.getLong(16) >= notBefore;
    return trusted ? in.getLong(0) : 0;
  }

  byte[] toBytes() {
    return ByteBuffer.allocate(16).putLong(history).putLong(notBefore).array();
  }
}
