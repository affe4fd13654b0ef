/**
 * The {@code molt} command, which examines a Redis and inspects, evicts and clears caches. It reads
 * over plain connections of its own, and invalidates through the same store as an application.
 */
@NullMarked
package dev.molt.cli;

import org.jspecify.annotations.NullMarked;
