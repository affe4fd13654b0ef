package dev.molt.internal.codec;

import org.jspecify.annotations.Nullable;

final class Substitutes {
  private Substitutes() {}

  static @Nullable Substitute of(Class<?> type) {
    return null;
  }
}
