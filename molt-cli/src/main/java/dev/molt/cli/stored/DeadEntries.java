package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.terminal.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the entries that a clear has left, which take memory until their TTL ends. */
public record DeadEntries(Redis redis, @Nullable String secret) {
  /** Says so only if the entry is invalid however its key is read. */
  public boolean isDead(byte[] name, StoredKey key) {
    List<Layout> layouts = Layout.fitting(key);
    return !layouts.isEmpty()
        && redis
            .get(name)
            .filter(entry -> layouts.stream().allMatch(layout -> isInvalid(key, layout, entry)))
            .isPresent();
  }

  private boolean isInvalid(StoredKey key, Layout layout, byte[] entry) {
    List<String> pairs = key.scopes();
    Target target =
        new Target(
            key.namespace(),
            key.cache(),
            layout,
            pairs.subList(0, layout.scopeCount()),
            pairs.subList(layout.scopeCount(), pairs.size()),
            key.key());
    return isCleared(new Validity(redis, target, List.of(), secret).judge(entry, 0));
  }

  /**
   * Returns a cleared plain key and its voucher, or nothing if it is in use or another client's.
   */
  public List<byte[]> keysOfDead(byte[] plainKey) {
    String voucher = InPlaceKeys.voucherOf(plainKey);
    byte[] entry = redis.get(voucher).orElse(null);
    if (entry == null) {
      return List.of();
    }
    PlainValidity validity =
        new PlainValidity(redis, PlainTarget.find(redis, Text.of(plainKey)), List.of(), secret);
    return validity.judge(entry, redis.get(plainKey).orElse(null), 0).state()
            == Verdict.State.CLEARED
        ? List.of(plainKey, Text.bytes(voucher))
        : List.of();
  }

  /** What looks damaged may be a later release's. */
  private static boolean isCleared(Verdict verdict) {
    return verdict.state() == Verdict.State.INVALID && !verdict.equals(Verdict.DAMAGED);
  }
}
