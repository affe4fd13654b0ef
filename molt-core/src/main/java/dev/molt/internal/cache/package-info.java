/**
 * The parts of an open cache, and those that all caches of a Molt share. Reading and writing both
 * build on them.
 */
@NullMarked
package dev.molt.internal.cache;

import org.jspecify.annotations.NullMarked;
