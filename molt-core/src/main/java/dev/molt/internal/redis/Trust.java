package dev.molt.internal.redis;

import dev.molt.internal.format.Anchors;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Tokens;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which tokens of a server count. A restart or a failover can bring back a token that was deleted,
 * so a token from another history is treated as missing (P3).
 *
 * @param histories the names that the server's history has had, the present one first; 0 accepts
 *     any
 */
record Trust(List<Long> histories) {
  static final Trust ANY = of(0);

  static Trust of(long history) {
    return new Trust(List.of(history));
  }

  /** Returns what new tokens carry. */
  long history() {
    return histories.get(0);
  }

  /** Returns the token's id, or 0 if it is missing or not trusted. */
  long idOf(byte @Nullable [] token) {
    if (token == null || !Tokens.isToken(token)) {
      return 0;
    }
    long made = Tokens.history(token);
    return made == history() || history() == 0 || histories.contains(made) ? Tokens.id(token) : 0;
  }

  /**
   * Returns the id of a token or an anchor, or 0. An anchor has no history, because whatever lists
   * one also lists the generation token of its stripe.
   */
  long idOfEither(byte @Nullable [] stored) {
    return stored == null || Tokens.isToken(stored) ? idOf(stored) : Anchors.id(stored);
  }

  long idOf(Dependency on, byte @Nullable [] stored) {
    return stored == null || (Tokens.isToken(stored) && idOf(stored) == 0) ? 0 : on.idIn(stored);
  }

  /** Says whether the server has lost nothing since it was trusted so. */
  boolean continues(Trust earlier) {
    return histories.contains(earlier.history());
  }

  /** Returns the token that stands for this history on other servers. It goes by the first name. */
  Optional<Name> token() {
    return history() == 0
        ? Optional.empty()
        : Optional.of(Namespace.IN_PLACE.history(histories.get(histories.size() - 1)));
  }

  byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * histories.size());
    histories.forEach(bytes::putLong);
    return bytes.array();
  }
}
