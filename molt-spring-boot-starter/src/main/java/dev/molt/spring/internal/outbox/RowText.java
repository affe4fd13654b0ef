package dev.molt.spring.internal.outbox;

import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Invalidation;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A row's invalidations as ASCII text, which every database and character set keeps. */
final class RowText {
  /** Past this many, a row names whole caches instead of keys. */
  static final int MOST = 1_000;

  private RowText() {}

  static String of(List<Invalidation> invalidations) {
    List<Invalidation> kept = lastOfEach(invalidations);
    if (kept.size() > MOST) {
      kept =
          lastOfEach(
              kept.stream()
                  .map(one -> one.widened().map(wide -> wide.in(Stripes.ALL)).orElse(one))
                  .toList());
    }
    return kept.stream()
        .map(one -> URLEncoder.encode(one.toText(), StandardCharsets.UTF_8))
        .collect(Collectors.joining(" "));
  }

  /** Throws {@link IllegalArgumentException} for a text that {@link #of} did not write. */
  static List<Invalidation> parse(String text) {
    return Stream.of(text.split(" "))
        .map(one -> Invalidation.fromText(URLDecoder.decode(one, StandardCharsets.UTF_8)))
        .toList();
  }

  /** Keeping the last keeps an outer cache's invalidation after the inner one's. */
  private static List<Invalidation> lastOfEach(List<Invalidation> invalidations) {
    Set<Invalidation> ordered = new LinkedHashSet<>();
    for (Invalidation one : invalidations) {
      ordered.remove(one);
      ordered.add(one);
    }
    return List.copyOf(ordered);
  }
}
