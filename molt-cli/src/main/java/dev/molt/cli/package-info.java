/**
 * The {@code molt} command: a class for each subcommand, and the options that they share. They
 * examine a Redis, and inspect, evict and clear caches.
 */
@NullMarked
package dev.molt.cli;

import org.jspecify.annotations.NullMarked;
