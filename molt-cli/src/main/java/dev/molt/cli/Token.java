package dev.molt.cli;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;

/**
 * A token's fields. Times are microseconds on Redis's clock.
 *
 * @param history the start of the {@code master_replid} it was made under, or 0 if none is kept
 */
record Token(long id, long history, long created) {
  private static final int SIZE = 32;

  static Optional<Token> read(Redis redis, String key) {
    return redis
        .get(key)
        .filter(bytes -> bytes.length == SIZE)
        .map(ByteBuffer::wrap)
        .map(in -> new Token(in.getLong(), in.getLong(), in.getLong()));
  }

  /** Says whether the token is known to be from before a restart or failover of its server. */
  boolean predatesHistoryOf(Node node) {
    try {
      String current = node.info("replication").getOrDefault("master_replid", "");
      return history != 0
          && !current.isEmpty()
          && !current.startsWith(HexFormat.of().toHexDigits(history));
    } catch (Refusal e) {
      return false;
    }
  }
}
