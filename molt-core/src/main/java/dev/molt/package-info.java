/** Molt's API: a cache in Redis, in front of a source of truth. Start at {@link dev.molt.Molt}. */
@NullMarked
package dev.molt;

import org.jspecify.annotations.NullMarked;
