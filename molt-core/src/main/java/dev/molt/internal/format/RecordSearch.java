package dev.molt.internal.format;

import dev.molt.internal.library.KeyParts;
import dev.molt.spi.UncacheableException;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks through one key for a record that overrides {@code equals}, without building any text. */
final class RecordSearch {
  /** Few keys are this deep, so few pay for the set that ends a cycle. */
  private static final int REMEMBER_FROM_DEPTH = 6;

  private final KeyText keys;
  private @Nullable Set<Object> seen;
  private int steps;

  RecordSearch(KeyText keys) {
    this.keys = keys;
  }

  /** Takes a key to which the converters have been applied. Returns the first such record. */
  @Nullable Object find(@Nullable Object key, int depth) throws ReflectiveOperationException {
    if (key == null || ScalarKeys.includes(key.getClass())) {
      return null;
    }
    if (RecordKeys.overridesEquals(key)) {
      return key;
    }
    if (depth == KeyText.MAX_DEPTH || (depth >= REMEMBER_FROM_DEPTH && !isNew(key))) {
      return null;
    }
    for (Object part : partsOf(key)) {
      if (++steps > KeyText.MAX_LENGTH) {
        return null; // A key with this many parts has no text, so it has no entry.
      }
      Object found = find(keys.simplified(part), depth + 1);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private boolean isNew(Object key) {
    if (seen == null) {
      seen = Collections.newSetFromMap(new IdentityHashMap<>());
    }
    return seen.add(key);
  }

  private static Collection<? extends @Nullable Object> partsOf(Object key)
      throws ReflectiveOperationException {
    KeyParts known = KeyText.knownPartsOf(key);
    if (known != null) {
      return known.values();
    }
    KeyClass kind = KeyClass.of(key.getClass());
    if (kind.flat() || kind.fields() == null) {
      return List.of();
    }
    var compared = ObjectKeys.comparedByEquals(key, kind);
    if (compared != null) {
      return compared.values();
    }
    try {
      return kind.hasToString() ? ObjectKeys.partsOf(key).values() : List.of();
    } catch (UncacheableException e) {
      return List.of(); // A helper, which the text leaves out too.
    }
  }
}
