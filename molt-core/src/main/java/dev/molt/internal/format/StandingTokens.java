package dev.molt.internal.format;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** The names of tokens that many reads ask for, which spell each of their keys only once. */
public final class StandingTokens extends AbstractList<Name> implements RandomAccess {
  private final List<Name> names;

  /** Racing threads may both spell a key, which does no harm. */
  private final @Nullable String[] keys;

  public StandingTokens(List<Name> names) {
    this.names = names;
    keys = new String[names.size() * Stripes.COUNT];
  }

  public String key(int index, int stripe) {
    String key = keys[index * Stripes.COUNT + stripe];
    if (key == null) {
      key = names.get(index).in(stripe);
      keys[index * Stripes.COUNT + stripe] = key;
    }
    return key;
  }

  @Override
  public Name get(int index) {
    return names.get(index);
  }

  @Override
  public int size() {
    return names.size();
  }
}
