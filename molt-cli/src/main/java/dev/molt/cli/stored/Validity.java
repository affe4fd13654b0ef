package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.Verdict.State;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.engine.Tags;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Payload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares an entry's stamp with the tokens in Redis, as a read does. */
public record Validity(Redis redis, Target target, List<String> tags, @Nullable String secret) {

  /** A token at a place in the stamp, and what it means if the two differ. */
  private record Dependency(int position, Name token, String otherwise) {}

  public Verdict judge(byte[] entry, long now) {
    List<Payload> payloads = Entries.payloads(entry);
    if (payloads.isEmpty()) {
      return Verdict.invalid(
          "its bytes are damaged or in another format. The next read replaces them.");
    }
    long[] stamp = Entries.stamp(entry);
    List<Dependency> dependencies = dependenciesBeforeTags();
    int first = dependencies.size();
    boolean endsWithAllTags = !target.scopes().isEmpty() || stamp.length > first;
    int tagCount = stamp.length - first - (endsWithAllTags ? 1 : 0);
    if (tagCount < 0) {
      return Verdict.invalid("it was stored under other scopes or variants.");
    }
    if (endsWithAllTags) {
      dependencies.add(
          new Dependency(
              stamp.length - 1,
              target.namespace().allTags(),
              "all tags and scopes of the service were invalidated"));
    }
    List<Dependency> given = dependenciesOnTags(first);
    if (given.size() == tagCount) {
      dependencies.addAll(given);
    }
    return dependencies.stream()
        .flatMap(dependency -> check(dependency, stamp).stream())
        .findFirst()
        .orElseGet(() -> withCurrentTokens(payloads, now, tagCount, given.size()));
  }

  private static Verdict withCurrentTokens(List<Payload> payloads, long now, int tags, int given) {
    if (payloads.stream().allMatch(payload -> payload.expiresAt() <= now)) {
      return new Verdict(
          State.EXPIRED, "its TTL has ended. Only stale-if-error can still serve it.");
    }
    return tags == 0 || tags == given
        ? new Verdict(State.VALID, "readers with its version and codec get it.")
        : new Verdict(
            State.UNKNOWN,
            "valid unless a tag was invalidated. It has "
                + Text.count(tags, "tag")
                + ": name each with --tag.");
  }

  private List<Dependency> dependenciesBeforeTags() {
    Namespace namespace = target.namespace();
    List<Dependency> all = new ArrayList<>();
    all.add(new Dependency(0, namespace.generation(target.cache()), "the cache was cleared"));
    for (String scope : target.scopes()) {
      String cleared = "the scope " + scope + " was cleared in ";
      all.add(
          new Dependency(
              all.size(), namespace.scopeIn(target.cache(), scope), cleared + "this cache"));
      all.add(new Dependency(all.size(), namespace.scope(scope), cleared + "every cache"));
    }
    if (target.layout().hasVariants()) {
      all.add(new Dependency(all.size(), target.variantsToken(), "the key was evicted"));
    }
    return all;
  }

  /** Tags are stamped in the order of their tokens' names. */
  private List<Dependency> dependenciesOnTags(int first) {
    Tags naming = new Tags(secret);
    Map<Name, String> sorted = new TreeMap<>(Comparator.comparing(Name::tail));
    tags.forEach(tag -> sorted.put(naming.tag(target.namespace(), tag), tag));
    List<Dependency> all = new ArrayList<>();
    sorted.forEach(
        (token, tag) ->
            all.add(
                new Dependency(
                    first + all.size(),
                    token,
                    "'" + tag + "' is not its tag, or that tag was invalidated")));
    return all;
  }

  private Optional<Verdict> check(Dependency dependency, long[] stamp) {
    String key = dependency.token.in(target.stripe());
    Token token = Token.read(redis, key).orElse(null);
    if (token == null || token.id() != stamp[dependency.position]) {
      return Optional.of(
          Verdict.invalid(dependency.otherwise + " after it was loaded, or Redis lost the token."));
    }
    return token.predatesHistoryOf(redis.ownerOf(key))
        ? Optional.of(Verdict.invalid("it is from before a restart or failover of Redis."))
        : Optional.empty();
  }
}
