package dev.molt.internal.engine;

import dev.molt.internal.format.Payload;
import org.jspecify.annotations.Nullable;

/** What one caller can make of a valid entry. */
sealed interface Reading {

  /** Returns the payload of another release that a fill should keep beside its own. */
  @Nullable Payload foreign();

  /** A value within its TTL. */
  record Usable(@Nullable Object value, Payload payload, @Nullable Payload foreign)
      implements Reading {}

  /** A voucher without its bytes: they have gone, or on Cluster are yet to come. */
  record Unmatched() implements Reading {
    @Override
    public @Nullable Payload foreign() {
      return null;
    }
  }

  /** No value, except perhaps an expired one for when the loader fails. */
  record Unusable(@Nullable Payload expired, @Nullable Payload foreign) implements Reading {}
}
