/**
 * The store on Redis: the scripts, one connection and breaker for each primary, and the discovery
 * of primaries. It is the only package that uses Lettuce, and all its state changes on one I/O
 * thread.
 */
@NullMarked
package dev.molt.internal.redis;

import org.jspecify.annotations.NullMarked;
