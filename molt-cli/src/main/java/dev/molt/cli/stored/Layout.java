package dev.molt.cli.stored;

import dev.molt.internal.format.Stripes;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How a cache names its entries. The command does not have the application's settings, so it reads
 * this from keys in Redis.
 *
 * @param names the escaped names of the scopes, then of the variants
 * @param scopeCount how many of the names are scopes
 */
public record Layout(List<String> names, int scopeCount, boolean hashedKey, boolean hashedScopes) {
  private static final Pattern HASH = Pattern.compile("#[\\w-]{43}");

  /** Only the scopes pick the stripe, which tells them from the variants 63 times out of 64. */
  static List<Layout> fitting(StoredKey entry) {
    List<String> pairs = entry.scopes();
    boolean hashedScopes = !pairs.isEmpty() && pairs.stream().allMatch(Layout::hasHashedValue);
    return IntStream.rangeClosed(0, pairs.size())
        .filter(
            count ->
                Stripes.of(String.join(",", pairs.subList(0, count)), entry.key())
                    == entry.stripe())
        .mapToObj(count -> new Layout(entry.scopeNames(), count, isHash(entry.key()), hashedScopes))
        .toList();
  }

  static boolean isHash(String keyText) {
    return HASH.matcher(keyText).matches();
  }

  static boolean hasHashedValue(String pair) {
    return isHash(StoredKey.unescape(pair.substring(pair.indexOf('=') + 1)));
  }

  public boolean hasVariants() {
    return scopeCount < names.size();
  }
}
