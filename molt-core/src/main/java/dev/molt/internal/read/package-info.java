/**
 * Reading: look up, acquire, wait or load, fill. Start at {@link dev.molt.internal.read.Read},
 * which has the design on top.
 */
@NullMarked
package dev.molt.internal.read;

import org.jspecify.annotations.NullMarked;
