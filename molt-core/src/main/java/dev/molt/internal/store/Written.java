package dev.molt.internal.store;

/**
 * The outcome of a put.
 *
 * @param waitNanos how long near caches may still serve the value that it replaced
 */
public record Written(Answer answer, long waitNanos) {}
