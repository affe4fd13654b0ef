/**
 * Finds the Redis that the application already uses. Molt opens its own connections to it, because
 * it needs other timeouts and retry rules.
 */
@NullMarked
package dev.molt.spring.internal.connection;

import org.jspecify.annotations.NullMarked;
