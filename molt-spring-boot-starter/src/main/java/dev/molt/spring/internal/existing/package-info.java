/**
 * Reads what configures the application's own caches: their keys, bytes and TTLs, and what those
 * mean in each layout.
 */
@NullMarked
package dev.molt.spring.internal.existing;

import org.jspecify.annotations.NullMarked;
