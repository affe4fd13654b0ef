package dev.molt.spring.internal.web;

import dev.molt.spi.SourceOverloadedException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Recognises a refused load behind the wrappers that futures and frameworks put around it. */
final class OverloadResponses {
  /** Bounds the walk, as a chain of causes may be a cycle. */
  private static final int MAX_CAUSES = 32;

  private OverloadResponses() {}

  /** Returns the {@code Retry-After} value, in whole seconds, if the failure is a refusal. */
  static Optional<String> retryAfter(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .filter(SourceOverloadedException.class::isInstance)
        .map(cause -> ((SourceOverloadedException) cause).retryAfter().plusMillis(999).toSeconds())
        .map(seconds -> Long.toString(Math.max(1, seconds)))
        .findFirst();
  }
}
