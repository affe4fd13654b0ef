package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.internal.cache.Tags;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The token ids that an entry was stored under, to be compared with the tokens in Redis. */
final class Stamp {
  /** A token at a place in the stamp, and what it means if the two differ. */
  record Place(int position, Name token, Verdict.State state, String otherwise) {
    Place(int position, Name token, String otherwise) {
      this(position, token, Verdict.State.INVALID, otherwise);
    }
  }

  private final Redis redis;
  private final int stripe;
  private final long[] ids;

  Stamp(Redis redis, int stripe, byte[] entry) {
    this.redis = redis;
    this.stripe = stripe;
    ids = Entries.stamp(entry);
  }

  int size() {
    return ids.length;
  }

  boolean startsWith(Name token) {
    return ids.length > 0
        && Token.read(redis, token.in(stripe)).filter(one -> one.id() == ids[0]).isPresent();
  }

  static List<Place> onTags(
      Namespace namespace, List<String> tags, @Nullable String secret, int first) {
    Tags naming = new Tags(secret);
    Map<Name, String> texts = new HashMap<>();
    tags.forEach(tag -> texts.put(naming.tag(namespace, tag), tag));
    List<Place> all = new ArrayList<>();
    for (Name token : naming.tokens(namespace, tags)) {
      String cause = "'" + texts.get(token) + "' is not its tag, or that tag was invalidated";
      all.add(new Place(first + all.size(), token, cause));
    }
    return all;
  }

  /** Returns why the entry is not valid, going by the first token that is not current. */
  Optional<Verdict> firstBroken(List<Place> places) {
    return places.stream().flatMap(place -> check(place).stream()).findFirst();
  }

  private Optional<Verdict> check(Place place) {
    String key = place.token.in(stripe);
    Token token = Token.read(redis, key).orElse(null);
    if (token == null || token.id() != ids[place.position]) {
      return Optional.of(
          new Verdict(
              place.state, place.otherwise + " after it was loaded, or Redis lost the token."));
    }
    return token.predatesHistoryOf(redis, redis.ownerOf(key))
        ? Optional.of(Verdict.invalid("it is from before a restart or failover of Redis."))
        : Optional.empty();
  }
}
