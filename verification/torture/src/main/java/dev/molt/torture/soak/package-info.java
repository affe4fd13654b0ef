/**
 * The program behind {@code scripts/soak}. It keeps Molt busy for a long time and checks that
 * nothing grows.
 */
@NullMarked
package dev.molt.torture.soak;

import org.jspecify.annotations.NullMarked;
