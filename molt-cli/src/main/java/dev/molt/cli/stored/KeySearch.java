package dev.molt.cli.stored;

import static java.util.stream.Collectors.joining;

import dev.molt.cli.redis.Scan;
import dev.molt.cli.terminal.Failure;
import dev.molt.internal.cache.Tags;
import dev.molt.internal.format.KeyDigest;
import dev.molt.internal.format.KeyText;
import dev.molt.internal.format.Namespace;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out where a typed key is stored, without the application's settings.
 *
 * @param values the scopes and variants that were given, by their escaped names
 */
public record KeySearch(
    Service owner, String cache, String key, Map<String, String> values, @Nullable String secret) {
  /**
   * Where the key may be.
   *
   * @param hint what may explain that it is not there
   * @param missesHashes whether the cache also has hashed names that no target stands for
   */
  public record Found(Service service, List<Target> targets, String hint, boolean missesHashes) {}

  public Found run(Scan scan, boolean needsVariants) {
    Survey survey = Survey.of(scan, owner.namespace(), Namespace.escape(cache));
    Set<Layout> layouts =
        survey.layouts().isEmpty()
            ? guess(values.keySet(), secret != null, needsVariants)
            : survey.layouts();
    checkNames(layouts, values.keySet(), needsVariants);
    List<Target> targets = new ArrayList<>();
    boolean missesHashes = false;
    for (Layout layout : layouts) {
      List<Target> some = targets(layout);
      missesHashes |= some.isEmpty() && (layout.hashedKey() || layout.hashedScopes());
      targets.addAll(some);
    }
    if (targets.isEmpty() && missesHashes) {
      throw Failure.usage(
          "The names in cache '"
              + cache
              + "' are hashed. Set MOLT_KEY_SECRET to the service's key-secret.");
    }
    return new Found(owner, targets, survey.hint(), missesHashes);
  }

  /** With no key to learn from, takes the arguments at their word. */
  private static Set<Layout> guess(Set<String> names, boolean hasSecret, boolean needsVariants) {
    Set<Layout> layouts = new LinkedHashSet<>();
    for (int count = needsVariants ? 0 : names.size(); count <= names.size(); count++) {
      for (boolean hashedKey : List.of(false, hasSecret)) {
        layouts.add(new Layout(List.copyOf(names), count, hashedKey, hasSecret));
      }
    }
    return layouts;
  }

  private void checkNames(Set<Layout> layouts, Set<String> given, boolean needsVariants) {
    Set<String> known = new LinkedHashSet<>();
    Set<String> missing = new LinkedHashSet<>();
    for (Layout layout : layouts) {
      known.addAll(layout.names());
      missing.addAll(
          needsVariants ? layout.names() : layout.names().subList(0, layout.scopeCount()));
    }
    for (String name : given) {
      if (!known.contains(name)) {
        throw Failure.usage(
            "Cache '%s' has no scope or variant '%s'. It has %s."
                .formatted(
                    cache,
                    StoredKey.unescape(name),
                    known.isEmpty()
                        ? "none"
                        : known.stream().map(StoredKey::unescape).collect(joining(", "))));
      }
    }
    missing.removeAll(given);
    if (!missing.isEmpty()) {
      throw Failure.usage(
          "Cache '%s' needs%s"
              .formatted(
                  cache,
                  missing.stream()
                      .map(name -> " --scope " + StoredKey.unescape(name) + "=VALUE")
                      .collect(joining())));
    }
  }

  private List<Target> targets(Layout layout) {
    Tags tags = new Tags(layout.hashedScopes() ? secret : null);
    List<String> pairs =
        layout.names().stream()
            .filter(values::containsKey)
            .map(name -> pairOf(tags, name, values.getOrDefault(name, "")))
            .toList();
    if (layout.hashedScopes() && !pairs.stream().allMatch(Layout::hasHashedValue)) {
      return List.of();
    }
    List<String> own = pairs.subList(0, layout.scopeCount());
    List<String> variants = pairs.subList(layout.scopeCount(), pairs.size());
    // Any cache hashes its long keys, and the plain text of a secret key is not sent to Redis.
    return spellings(layout.hashedKey() ? secret : null)
        .filter(text -> Layout.isHash(text) || !layout.hashedKey())
        .map(
            text ->
                new Target(owner.namespace(), Namespace.escape(cache), layout, own, variants, text))
        .toList();
  }

  /** A value that is a hash has been copied from a list of keys. */
  private static String pairOf(Tags tags, String name, String value) {
    return Layout.isHash(value)
        ? name + '=' + Namespace.escape(value)
        : tags.scope(StoredKey.unescape(name), value);
  }

  /** The argument may be a string, the text of a composite key, or a name copied from Redis. */
  private Stream<String> spellings(@Nullable String hashedWith) {
    Stream<String> digests =
        Stream.of(new KeyText(Map.of()).of(key), key)
            .flatMap(
                text ->
                    Stream.of(new KeyDigest(null).of(text), new KeyDigest(hashedWith).of(text)));
    // The variants token of an empty text would be the generation token.
    return Stream.concat(digests, Stream.of(key).filter(Layout::isHash))
        .filter(text -> !text.isEmpty())
        .distinct();
  }
}
