package dev.molt.cli.stored;

import dev.molt.cli.redis.Scan;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Namespace;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Walks the keys of one cache, for as long as its visitor returns true. */
public record CacheScan(Scan scan) {
  /** Visits a compact cache's entries, each with its name in Redis. */
  public void entries(Service owner, String cache, BiPredicate<byte[], StoredKey> visitor) {
    scan.run(
        owner.namespace().head() + "{???}:e:" + Namespace.escape(cache) + ":*",
        (node, names) ->
            names.stream()
                .allMatch(
                    name ->
                        StoredKey.parse(name).map(key -> visitor.test(name, key)).orElse(true)));
  }

  /** Visits the plain keys under a prefix, whoever wrote them. */
  public void plainKeys(String prefix, Predicate<byte[]> visitor) {
    scan.run(
        Text.glob(prefix) + "*",
        (node, names) ->
            names.stream().filter(name -> !InPlaceKeys.isMolts(name)).allMatch(visitor));
  }
}
