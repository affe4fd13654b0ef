package dev.molt.cli.stored;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.molt.cli.redis.Scan;
import dev.molt.internal.format.Prefix;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Counts the plain keys of in-place caches. A voucher's name does not say whose it is. */
public final class PrefixCensus {
  private PrefixCensus() {}

  /**
   * Counts each key for the longest prefix that starts it. It leaves out an empty prefix that has a
   * token only because longer ones depend on it, and gives {@link Prefix#NONE} no count.
   */
  public static Map<Prefix, Footprint> count(Scan scan, Set<Prefix> prefixes) {
    Map<Prefix, Footprint> counts = new HashMap<>();
    prefixes.stream()
        .filter(Prefix::isUsable)
        .forEach(prefix -> counts.put(prefix, new Footprint()));
    Optional<Prefix> common = counts.keySet().stream().reduce(Prefix::sharedWith);
    if (common.isEmpty()) {
      return counts;
    }
    List<Integer> lengths =
        counts.keySet().stream()
            .map(prefix -> prefix.text().length())
            .distinct()
            .sorted(Comparator.reverseOrder())
            .toList();
    scan.run(
        common.get().pattern(),
        (node, keys) -> {
          for (byte[] key : keys) {
            lengths.stream()
                .filter(length -> length <= key.length)
                .map(length -> new Prefix(new String(key, 0, length, ISO_8859_1)))
                .filter(counts::containsKey)
                .findFirst()
                .filter(prefix -> !InPlaceKeys.isMolts(key))
                .map(counts::get)
                .ifPresent(footprint -> footprint.add(key));
          }
          return true;
        });
    prefixes.stream()
        .filter(Prefix::isUsable)
        .flatMap(prefix -> prefix.lineage().stream().skip(1))
        .forEach(
            shorter ->
                counts.computeIfPresent(shorter, (same, own) -> own.count() == 0 ? null : own));
    return counts;
  }
}
