package dev.molt.cli.stored;

import dev.molt.cli.redis.Refusal;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Namespace;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Scans for a few of a cache's entries and leases, to learn their layouts. */
final class Survey {
  private static final int STEPS_AFTER_FIRST_FIND = 40;

  /** Fewer hashes, with no plain key, may be just the long keys of a cache that does not hash. */
  private static final int ENOUGH_HASHES = 100;

  private final Set<Layout> certain = new LinkedHashSet<>();
  private final Set<Layout> possible = new LinkedHashSet<>();
  private @Nullable String example;
  private boolean refused;
  private int steps;
  private int seen;

  private Survey() {}

  static Survey of(Scan scan, Namespace namespace, String escapedCache) {
    Survey survey = new Survey();
    try {
      scan.run(
          namespace.head() + "{???}:[el]:" + escapedCache + ":*", (node, keys) -> survey.add(keys));
    } catch (Refusal e) {
      survey.refused = true;
    }
    return survey;
  }

  private boolean add(List<byte[]> keys) {
    for (StoredKey key : StoredKey.parseAll(keys)) {
      seen++;
      List<Layout> fitting = Layout.fitting(key);
      (fitting.size() == 1 ? certain : possible).addAll(fitting);
      if (example == null && !Layout.isHash(key.key())) {
        example = key.key();
      }
    }
    return layouts().isEmpty()
        || ++steps < STEPS_AFTER_FIRST_FIND
        || (example == null && seen < ENOUGH_HASHES);
  }

  /** Returns none for an empty cache, and several while releases with other settings overlap. */
  Set<Layout> layouts() {
    return certain.isEmpty() ? possible : certain;
  }

  /** Says what may explain that a key was not found. */
  String hint() {
    if (refused) {
      return "Redis refused SCAN, so the cache's scopes and hashing are unknown. Give its scopes in their declared order, or use 'molt clear'.";
    }
    if (layouts().isEmpty()) {
      return "The cache holds no entries at all.";
    }
    boolean hashed = layouts().stream().anyMatch(one -> one.hashedKey() || one.hashedScopes());
    return ((example == null
                ? ""
                : "Other keys of this cache look like this: " + Text.shorten(example) + " ")
            + (hashed
                ? "(It has hashed names, so a wrong MOLT_KEY_SECRET also finds nothing.)"
                : ""))
        .strip();
  }
}
