package dev.molt.cli.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.molt.cli.redis.Redis;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Prefix;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One thing that an entry was built from, compared with Redis as a read does.
 *
 * @param what says it in words
 * @param redisKey the entry or the token, or for a whole cache its token in the stripe that changed
 */
public record StoredDependency(String what, String redisKey, State state) {
  /** The possible answers, worst first. */
  public enum State {
    CHANGED,
    /** It lies on the Redis of another cache manager. */
    UNKNOWN,
    CURRENT;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Returns an entry's dependencies, the changed ones first. The stripes of one token count once.
   */
  public static List<StoredDependency> allOf(Redis redis, byte @Nullable [] entry) {
    Map<Object, StoredDependency> all = new LinkedHashMap<>();
    for (Dependencies.Part part :
        (entry == null ? Dependencies.NONE : Entries.dependencies(entry)).parts()) {
      for (int i = 0; i < part.ids().length; i++) {
        Dependency on = part.all().get(i);
        State state =
            part.molt() == Dependencies.OWN ? stateOf(redis, on, part.ids()[i]) : State.UNKNOWN;
        all.merge(
            List.of(part.molt(), on.name()),
            new StoredDependency(describe(on), on.name().in(on.stripe()), state),
            BinaryOperator.minBy(Comparator.comparing(StoredDependency::state)));
      }
    }
    return all.values().stream().sorted(Comparator.comparing(StoredDependency::state)).toList();
  }

  private static State stateOf(Redis redis, Dependency on, long listed) {
    String key = on.key();
    byte[] stored = redis.get(key).orElse(null);
    boolean current =
        stored != null
            && on.idIn(stored) == listed
            && (!on.name().isParent()
                || !Token.of(stored).predatesHistoryOf(redis, redis.ownerOf(key)));
    return current ? State.CURRENT : State.CHANGED;
  }

  private static String describe(Dependency on) {
    String[] parts = on.name().tail().split(":", 4);
    boolean inPlace = on.name().head().equals(Namespace.IN_PLACE.head());
    String cache =
        Prefix.ofToken(on.parent())
            .map(prefix -> "the prefix '" + new PlainPrefix(prefix).text() + "'")
            .orElse(
                inPlace || parts.length < 2
                    ? "a plain cache"
                    : "the cache '" + unescaped(parts[1]) + "'");
    if (parts.length < 4) {
      return "a key under " + cache;
    }
    if (on.name().isParent()) {
      return parts[1].isEmpty()
          ? (on.wide() ? "every tag and scope" : "all tags and scopes at once")
          : (on.wide() ? "every key of " : "a clear of ") + cache;
    }
    String scope = parts[2].isEmpty() ? "" : " for " + unescaped(parts[2]);
    if (parts[1].isEmpty()) {
      return scope.isEmpty() ? "the tag '" + parts[3] + "'" : "a clear of every cache" + scope;
    }
    return (parts[3].isEmpty() ? "a clear of " : "the key '" + parts[3] + "' of ") + cache + scope;
  }

  private static String unescaped(String part) {
    return URLDecoder.decode(part, UTF_8);
  }

  /** Adds what the dependencies say to the verdict on an entry's own tokens. */
  public static Verdict judge(Verdict own, List<StoredDependency> all) {
    State worst = all.isEmpty() ? State.CURRENT : all.get(0).state;
    if (worst == State.CHANGED && own.state().compareTo(Verdict.State.EXPIRED) <= 0) {
      return Verdict.invalid(
          "it depends on "
              + all.get(0).what
              + ", which was invalidated after it was loaded, or lost by Redis.");
    }
    return worst == State.UNKNOWN && own.state() == Verdict.State.VALID
        ? new Verdict(
            Verdict.State.UNKNOWN,
            "valid unless a dependency in another manager's Redis was invalidated.")
        : own;
  }

  public List<String> row() {
    return List.of("Depends on", what + " (" + state + "): " + redisKey);
  }
}
