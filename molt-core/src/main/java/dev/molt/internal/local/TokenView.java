package dev.molt.internal.local;

import dev.molt.internal.store.Window;
import org.jspecify.annotations.Nullable;

/**
 * A token as this instance last saw it. Copies share it, so that a clear or a tag costs the same
 * however many there are.
 */
final class TokenView {
  volatile long id;

  /**
   * The window of the connection that will report its next change. A token also changes with its
   * mark and its expiry, so after a report its copies wait for the next read to show the same id.
   */
  volatile @Nullable Window trackedBy;

  void see(long seenId, @Nullable Window window) {
    if (seenId != id) {
      trackedBy = null;
      id = seenId;
    }
    if (window != null) {
      trackedBy = window;
    }
  }
}
