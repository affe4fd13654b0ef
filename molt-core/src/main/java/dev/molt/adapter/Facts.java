package dev.molt.adapter;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Names for parts of a source, such as the rows with one key. Values depend on facts, and writes
 * invalidate them. All services of a group share their facts. A name must hold no user's text.
 */
public interface Facts {
  /** Returns what invalidates the values that depend on a fact. */
  Change invalidation(String fact);

  /** Returns what invalidates every fact. */
  Change invalidationOfAll();

  /**
   * Gives a fact a version unless it has one, and returns its id, whose low half is the version in
   * force. The id is 0 if the fact may have been invalidated since the given time, and empty if
   * Redis does not answer.
   */
  CompletableFuture<OptionalLong> propose(String fact, int version, long sinceNanos);

  /** Says whether a fact still has an id. The answer is empty if Redis gives none. */
  CompletableFuture<Optional<Boolean>> hasId(String fact, long id);

  /** Returns false once the Molt has been closed. */
  boolean isOpen();
}
