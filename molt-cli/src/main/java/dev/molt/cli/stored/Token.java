package dev.molt.cli.stored;

import dev.molt.cli.redis.Node;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.internal.format.Tokens;
import java.util.Optional;

/**
 * A token's fields. Times are microseconds on Redis's clock.
 *
 * @param history the start of the {@code master_replid} it was made under, or 0 if none is kept
 */
public record Token(long id, long history, long created) {

  public static Optional<Token> read(Redis redis, String key) {
    return redis
        .get(key)
        .filter(Tokens::isToken)
        .map(bytes -> new Token(Tokens.id(bytes), Tokens.history(bytes), Tokens.created(bytes)));
  }

  /** Says whether the token is known to be from before a restart or failover of its server. */
  boolean predatesHistoryOf(Node node) {
    return history != 0 && historyOf(node).filter(current -> current != history).isPresent();
  }

  /** Returns the history that a token made on this server now would have, if it can be read. */
  static Optional<Long> historyOf(Node node) {
    return Refusal.ifAllowed(() -> node.info("replication"))
        .map(info -> info.get("master_replid"))
        .map(Tokens::historyOf);
  }
}
