package dev.molt.internal.redis;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Tokens;
import java.nio.ByteBuffer;
import java.util.Optional;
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

  /** Returns the token's id, or 0 if it is missing or not trusted. */
  long idOf(byte @Nullable [] token) {
    if (token == null || !Tokens.isToken(token)) {
      return 0;
    }
    boolean sameHistory = history == 0 || Tokens.history(token) == history;
    return sameHistory && Tokens.created(token) >= notBefore ? Tokens.id(token) : 0;
  }

  /** Returns the token that stands for this history on other servers, if it is known. */
  Optional<Name> token() {
    return history == 0 ? Optional.empty() : Optional.of(Namespace.IN_PLACE.history(history));
  }

  byte[] toBytes() {
    return ByteBuffer.allocate(16).putLong(history).putLong(notBefore).array();
  }
}
