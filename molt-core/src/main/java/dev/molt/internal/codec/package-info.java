/**
 * Turns values into bytes and back, so that a value returns exactly or is not cached. It also holds
 * what else looks inside values or wraps their bytes: comparison, compression and encryption.
 */
@NullMarked
package dev.molt.internal.codec;

import org.jspecify.annotations.NullMarked;
