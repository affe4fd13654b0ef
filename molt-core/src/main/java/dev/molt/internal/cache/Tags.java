package dev.molt.internal.cache;

import dev.molt.internal.format.KeyDigest;
import dev.molt.internal.format.KeyText;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Invalidation;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names the tokens of tags and scopes. All caches share them, so with a key secret they are hashed
 * for all caches.
 */
public final class Tags {
  private final KeyText keyText;
  private final KeyDigest digest;

  /** Names tokens as a service with no key converters does. */
  public Tags(@Nullable String secret) {
    this(new KeyText(Map.of()), secret);
  }

  public Tags(KeyText keyText, @Nullable String secret) {
    this.keyText = keyText;
    this.digest = new KeyDigest(secret);
  }

  /** Returns what hashes the keys of a cache that asks for it. */
  public KeyDigest digest() {
    return digest;
  }

  public Name tag(Namespace namespace, String tag) {
    return namespace.tag(digest.of(keyText.of(tag)));
  }

  /** Returns the tags' tokens in the order of an entry's stamp. */
  public List<Name> tokens(Namespace namespace, Collection<String> tags) {
    return tags.stream()
        .map(tag -> tag(namespace, tag))
        .distinct()
        .sorted(Comparator.comparing(Name::tail))
        .toList();
  }

  /** Returns {@code name=value}. Names are the same in any case, values are not. */
  public String scope(String name, String value) {
    return Namespace.escape(normalize(name)) + '=' + Namespace.escape(digest.of(keyText.of(value)));
  }

  public static String normalize(String scopeName) {
    return scopeName.strip().toLowerCase(Locale.ROOT);
  }

  public Invalidation invalidationOfTag(Namespace namespace, String tag) {
    return Invalidation.drop(tag(namespace, tag), Stripes.ALL, namespace.allTags());
  }

  public Invalidation invalidationOfScope(Namespace namespace, String name, String value) {
    return Invalidation.drop(namespace.scope(scope(name, value)), Stripes.ALL, namespace.allTags());
  }
}
