package dev.molt.adapter;

import java.util.concurrent.CompletableFuture;

/** What became of changes that were submitted together. */
public interface Receipt {
  /**
   * Completes when Redis has answered and near caches have had time to hear, or after one write
   * timeout, and never fails. It says whether an evict removed an entry.
   */
  CompletableFuture<Boolean> answered();

  /** Says whether Redis has acknowledged every change, at the first attempt or a later one. */
  boolean isAcknowledged();
}
