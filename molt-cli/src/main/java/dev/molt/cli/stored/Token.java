package dev.molt.cli.stored;

import dev.molt.cli.redis.Node;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Tokens;
import dev.molt.internal.redis.Lineage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A token's fields. Times are microseconds on Redis's clock.
 *
 * @param history the start of the {@code master_replid} it was made under, or 0 if none is kept
 */
public record Token(long id, long history, long created) {

  public static Optional<Token> read(Redis redis, String key) {
    return redis.get(key).filter(Tokens::isToken).map(Token::of);
  }

  static Token of(byte[] bytes) {
    return new Token(Tokens.id(bytes), Tokens.history(bytes), Tokens.created(bytes));
  }

  /** Says whether the token is known to be from before a restart or failover of its server. */
  boolean predatesHistoryOf(Redis redis, Node node) {
    Optional<Long> epoch =
        note(redis, Namespace.IN_PLACE.epoch().in(0))
            .filter(note -> note.length >= Long.BYTES)
            .map(note -> ByteBuffer.wrap(note).getLong());
    List<Long> trusted = new ArrayList<>(historiesOf(redis, node));
    epoch.ifPresent(trusted::add);
    return history != 0 && !trusted.isEmpty() && !trusted.contains(history);
  }

  /** Returns the replication ids that the server has had with nothing lost, the first one last. */
  static List<Long> historiesOf(Redis redis, Node node) {
    String key = Namespace.IN_PLACE.lineage().in(redis.stripeOf(node).orElse(0));
    return Refusal.ifAllowed(() -> node.info("default"))
        .filter(info -> Lineage.historyIn(info) != 0)
        .map(info -> Lineage.of(info, note(redis, key).orElse(null)).histories())
        .orElse(List.of());
  }

  private static Optional<byte[]> note(Redis redis, String key) {
    return Refusal.ifAllowed(() -> redis.get(key)).flatMap(found -> found);
  }
}
