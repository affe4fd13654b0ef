package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Voucher;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises the keys of the in-place layout: Molt's own, and those that it vouches for. */
public final class InPlaceKeys {
  /** Entries, leases, tokens, the notes, the sweep's turn, the guards and the records of holds. */
  private static final Pattern OWN =
      Pattern.compile(
          "(?s)" + Pattern.quote(Namespace.IN_PLACE.head()) + "\\{[^}]+}:([eltmcwufodsghin]:.*)");

  /**
   * A service's records of holds, its overrides, and its notes where the ACL keeps them out of the
   * others'.
   */
  private static final Pattern OF_A_SERVICE =
      Pattern.compile("cache:(?:[^:]+:){1,2}\\{[^}]+}:[nhivk]:");

  private InPlaceKeys() {}

  /** Says whether a key is one of Molt's own, in either layout. */
  public static boolean isMolts(byte[] key) {
    return nameOf(key).isPresent()
        || StoredKey.parse(key).isPresent()
        || OF_A_SERVICE.matcher(Text.of(key)).matches();
  }

  private static Optional<Name> nameOf(byte[] key) {
    Matcher parts = OWN.matcher(Text.of(key));
    return parts.matches()
        ? Optional.of(new Name(Namespace.IN_PLACE.head(), parts.group(1)))
        : Optional.empty();
  }

  /** Returns the prefix whose generation token this key is. */
  public static Optional<Prefix> prefixOfToken(byte[] key) {
    try {
      return nameOf(key)
          .flatMap(
              name ->
                  name.equals(Prefix.NONE.token())
                      ? Optional.of(Prefix.NONE)
                      : Prefix.ofToken(name));
    } catch (IllegalArgumentException notEscapedByMolt) {
      return Optional.empty();
    }
  }

  /** Says for each plain key whether it has a voucher. It reads no value. */
  public static List<Boolean> haveVouchers(Redis redis, List<byte[]> keys) {
    return redis.exist(keys.stream().map(InPlaceKeys::voucherOf).toList());
  }

  /** Says whether a plain key holds the very bytes that its voucher is for. */
  public static boolean isVouchedFor(Redis redis, byte[] key) {
    return redis
        .get(voucherOf(key))
        .flatMap(Voucher::read)
        .filter(voucher -> voucher.isFor(redis.get(key).orElse(null)))
        .isPresent();
  }

  static String voucherOf(byte[] key) {
    return new PlainKey(key).voucherKey();
  }
}
