package dev.molt.internal.cache;

import dev.molt.adapter.Hit;
import dev.molt.internal.format.Payload;
import org.jspecify.annotations.Nullable;

/** What one caller can make of a valid entry. */
public sealed interface Decoded {

  /** Returns the payload of another release that a fill should keep beside its own. */
  default @Nullable Payload foreign() {
    return null;
  }

  /** A value within its TTL. */
  record Usable(Hit hit, Payload payload, @Nullable Payload foreign) implements Decoded {}

  /** A voucher without its bytes: they have gone, or on Cluster are yet to come. */
  record Unmatched() implements Decoded {}

  /** No value, except perhaps an expired one for when the loader fails. */
  record Unusable(@Nullable Payload expired, @Nullable Payload foreign) implements Decoded {}
}
