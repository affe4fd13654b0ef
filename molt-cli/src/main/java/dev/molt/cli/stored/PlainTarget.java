package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Voucher;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A plain key, and the prefixes that its cache may have.
 *
 * @param prefixes those that have a token in the key's stripe, longest first; never empty
 */
public record PlainTarget(PlainKey key, List<Prefix> prefixes) {
  private static final int MOST_PREFIXES = 64;

  /** Learns the prefix from the tokens in Redis, since a whole key does not say where it ends. */
  public static PlainTarget find(Redis redis, String typed) {
    PlainKey key = new PlainKey(Text.bytes(typed));
    List<Prefix> starts = new ArrayList<>(List.of(Prefix.NONE));
    for (int end = 1; end <= key.bytes().length && starts.size() < MOST_PREFIXES; end++) {
      byte[] pattern = Arrays.copyOf(key.bytes(), end + 1);
      pattern[end] = '*';
      Prefix start = Prefix.ofPattern(pattern);
      if (start.isUsable()) {
        starts.add(0, start);
      }
    }
    List<Boolean> exist =
        redis.exist(starts.stream().map(start -> start.token().in(key.stripe())).toList());
    List<Prefix> known =
        IntStream.range(0, starts.size()).filter(exist::get).mapToObj(starts::get).toList();
    return new PlainTarget(key, known.isEmpty() ? List.of(Prefix.NONE) : known);
  }

  /** Returns the voucher's address. */
  public Address address() {
    return addressUnder(prefixes.get(0));
  }

  private Address addressUnder(Prefix prefix) {
    return new Address(key, List.of(prefix.token()), null);
  }

  /** Each evict marks one prefix's token, so that the cache's own is among them. */
  public List<Invalidation> eviction() {
    return prefixes.stream().map(this::addressUnder).map(Invalidation::evict).toList();
  }

  /** Returns Redis's name for the plain key's type, which is {@code none} if it is missing. */
  public String type(Redis redis) {
    return redis.call(key.bytes(), commands -> commands.type(key.bytes()));
  }

  /** Says whether there is something to evict: a value, or a load that is under way. */
  public boolean isIn(Redis redis) {
    return type(redis).equals("string")
        || Leases.isTaken(redis, address())
        || redis.get(address().entryKey()).filter(one -> Voucher.read(one).isEmpty()).isPresent();
  }

  @Override
  public String toString() {
    return Text.of(key.bytes());
  }
}
