package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.Stamp.Place;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Payload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares a compact entry's stamp with the tokens in Redis, as a read does. */
public record Validity(Redis redis, Target target, List<String> tags, @Nullable String secret) {

  public Verdict judge(byte[] entry, long now) {
    List<Payload> payloads = Entries.payloads(entry);
    if (payloads.isEmpty()) {
      return Verdict.DAMAGED;
    }
    Stamp stamp = new Stamp(redis, target.entry().stripe(), entry);
    List<Place> places = placesBeforeTags();
    int first = places.size();
    boolean expired = payloads.stream().allMatch(payload -> payload.expiresAt() <= now);
    // Tags add at least two tokens, so a single one is that of a key with several spellings.
    if (target.scopes().isEmpty() && stamp.size() == first + 1) {
      return stamp
          .firstBroken(places)
          .orElse(
              expired
                  ? Verdict.EXPIRED
                  : new Verdict(
                      Verdict.State.UNKNOWN,
                      "valid unless an equal key with another text was evicted."));
    }
    boolean endsWithAllTags = !target.scopes().isEmpty() || stamp.size() > first;
    int tagCount = stamp.size() - first - (endsWithAllTags ? 1 : 0);
    if (tagCount < 0) {
      return Verdict.invalid("it was stored under other scopes or variants.");
    }
    if (endsWithAllTags) {
      places.add(
          new Place(
              stamp.size() - 1,
              target.namespace().allTags(),
              "all tags and scopes of the service were invalidated"));
    }
    List<Place> given = Stamp.onTags(target.namespace(), tags, secret, first);
    if (given.size() == tagCount) {
      places.addAll(given);
    }
    return stamp
        .firstBroken(places)
        .orElse(
            Verdict.withCurrentTokens(
                expired, tagCount, given.size(), "readers with its version and codec get it."));
  }

  private List<Place> placesBeforeTags() {
    Namespace namespace = target.namespace();
    Map<Name, String> causes = new HashMap<>();
    causes.put(namespace.generation(target.cache()), "the cache was cleared");
    for (String scope : target.scopes()) {
      String cleared = "the scope " + scope + " was cleared in ";
      causes.put(namespace.scopeIn(target.cache(), scope), cleared + "this cache");
      causes.put(namespace.scope(scope), cleared + "every cache");
    }
    List<Place> all = new ArrayList<>();
    for (Name token : target.entry().ownTokens()) {
      all.add(new Place(all.size(), token, causes.getOrDefault(token, "the key was evicted")));
    }
    return all;
  }
}
