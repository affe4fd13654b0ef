package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.Stamp.Place;
import dev.molt.cli.stored.Verdict.State;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Voucher;
import dev.molt.spi.RedisEndpoint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares a voucher with its plain key's bytes and with the tokens in Redis, as a read does. */
public record PlainValidity(
    Redis redis, PlainTarget target, List<String> tags, @Nullable String secret) {

  public Verdict judge(byte @Nullable [] entry, byte @Nullable [] plain, long now) {
    Voucher voucher = Voucher.read(entry).orElse(null);
    if (plain == null && (entry == null || voucher != null)) {
      return missing(voucher != null);
    }
    if (entry == null) {
      return new Verdict(
          State.FOREIGN,
          "it was written by another client, and has no voucher. A read with a loader loads it again.");
    }
    // With no voucher, the value is in Molt's own entry, as its serializer could not write it.
    List<Payload> payloads = Entries.payloads(entry);
    if (voucher == null && payloads.isEmpty()) {
      return Verdict.DAMAGED;
    }
    if (plain != null && (voucher == null || !voucher.isFor(plain))) {
      return new Verdict(
          State.CHANGED,
          "another client has written the plain key since Molt stored it. A read with a loader loads it again.");
    }
    if (voucher == null) {
      return byTokens(
          entry,
          payloads.stream().allMatch(payload -> payload.expiresAt() <= now),
          "the service that stored it gets it. The value is in Molt's own entry, where other clients cannot read it.");
    }
    return voucher.readers().isEmpty()
        ? Verdict.invalid("its voucher names no reader yet.")
        : byTokens(entry, voucher.expiresAt() <= now, "its readers get it.");
  }

  private Verdict missing(boolean hasVoucher) {
    String type = target.type(redis);
    if (!type.equals("none") && !type.equals("string")) {
      return new Verdict(State.FOREIGN, "it is a " + type + ", and a cached value is a string.");
    }
    return Verdict.missing(
        Leases.isTaken(redis, target.address()),
        hasVoucher
            ? "the plain key was deleted or has expired. Its voucher alone serves nothing."
            : "there is no such key.");
  }

  private Verdict byTokens(byte[] entry, boolean expired, String served) {
    Stamp stamp = new Stamp(redis, target.key().stripe(), entry);
    Prefix own =
        target.prefixes().stream()
            .filter(prefix -> stamp.startsWith(prefix.token()))
            .findFirst()
            .orElse(null);
    boolean hasHistory = own != null && keepsHistory(own);
    int size = stamp.size() - (hasHistory ? 1 : 0);
    // Tokens that were created together have one id, so a shorter prefix can match after a clear.
    if (own == null || size < own.lineage().size() || size == own.lineage().size() + 1) {
      return new Verdict(
          State.CLEARED, "the cache was cleared after it was loaded, or Redis lost the token.");
    }
    List<Place> places = new ArrayList<>();
    for (Prefix prefix : own.lineage()) {
      String cleared = "the prefix '" + new PlainPrefix(prefix).text() + "' was cleared";
      places.add(new Place(places.size(), prefix.token(), State.CLEARED, cleared));
    }
    int tagCount = Math.max(0, size - places.size() - 1);
    List<Place> given = Stamp.onTags(Namespace.IN_PLACE, tags, secret, places.size());
    if (tagCount > 0) {
      places.add(
          new Place(
              size - 1,
              Namespace.IN_PLACE.allTags(),
              "the cache was cleared or all tags were invalidated"));
    }
    if (given.size() == tagCount) {
      places.addAll(given);
    }
    if (hasHistory) {
      Token.historiesOf(redis, redis.ownerOf(target.key().bytes())).stream()
          .reduce((later, first) -> first)
          .map(Namespace.IN_PLACE::history)
          .ifPresent(
              token ->
                  places.add(
                      new Place(size, token, "the plain key's server restarted or failed over")));
    }
    return stamp
        .firstBroken(places)
        .orElse(Verdict.withCurrentTokens(expired, tagCount, given.size(), served));
  }

  /** On Cluster a stamp ends with a token for the plain key's server, unless none is kept. */
  private boolean keepsHistory(Prefix own) {
    return redis.endpoint().topology() == RedisEndpoint.Topology.CLUSTER
        && Token.read(redis, own.token().in(target.key().stripe()))
            .filter(token -> token.history() != 0)
            .isPresent()
        && !Token.historiesOf(redis, redis.ownerOf(target.key().bytes())).isEmpty();
  }
}
