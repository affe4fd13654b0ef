package dev.molt.adapter;

import org.jspecify.annotations.Nullable;

/** A put that began before its value was made. It evicts if a racing writer has come between. */
public interface Put {
  /** Encodes the value. One that cannot be cached makes the put an evict. */
  Change of(@Nullable Object value);

  /** Frees the lease of a put that is not made. */
  void cancel();
}
