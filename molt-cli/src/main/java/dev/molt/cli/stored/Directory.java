package dev.molt.cli.stored;

import dev.molt.cli.redis.Scan;
import dev.molt.internal.format.Namespace;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The caches that one scan for generation tokens has found, in both layouts.
 *
 * @param services those that have a compact cache of the name
 * @param prefixes the in-place prefixes that have the name as a part
 */
public record Directory(Set<Service> services, Set<PlainPrefix> prefixes) {

  /** Takes null for every cache. */
  public static Directory scan(Scan scan, @Nullable String cache) {
    Directory found =
        new Directory(
            new TreeSet<>(Comparator.comparing(Service::options)),
            new TreeSet<>(Comparator.comparing(PlainPrefix::text)));
    String escaped = cache == null ? "" : Namespace.escape(cache);
    Pattern part =
        Pattern.compile(
            cache == null
                ? ""
                : "(?<![\\p{L}\\d])" + Pattern.quote(cache) + "(?::|[^\\p{L}\\d]*$)");
    scan.run(
        "*:{???}:t:*" + escaped + "*::",
        (node, keys) -> {
          StoredKey.parseAll(keys).stream()
              .filter(key -> key.isGeneration() && (cache == null || key.cache().equals(escaped)))
              .forEach(key -> found.services.add(Service.of(key.namespace())));
          keys.stream()
              .flatMap(key -> InPlaceKeys.prefixOfToken(key).stream())
              .map(PlainPrefix::new)
              .filter(prefix -> part.matcher(prefix.text()).find())
              .forEach(found.prefixes::add);
          return true;
        });
    return found;
  }
}
