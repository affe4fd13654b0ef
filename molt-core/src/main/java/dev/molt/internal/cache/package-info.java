/**
 * The parts of an open cache, and those that all caches of a Molt share. They turn keys into
 * addresses and values into payloads, for both reading and writing.
 */
@NullMarked
package dev.molt.internal.cache;

import org.jspecify.annotations.NullMarked;
