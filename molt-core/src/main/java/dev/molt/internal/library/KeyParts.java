package dev.molt.internal.library;

import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A composite key, taken apart: a label for its kind and the smaller keys that it is made of. */
public record KeyParts(
    String label, Collection<? extends @Nullable Object> values, boolean ordered) {

  public static KeyParts of(String label, @Nullable Object... values) {
    return new KeyParts(label, Arrays.asList(values), true);
  }
}
