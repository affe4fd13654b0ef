/** Loads keys before they are asked for: a warm-up, and the hot set that remembers which. */
@NullMarked
package dev.molt.internal.warm;

import org.jspecify.annotations.NullMarked;
