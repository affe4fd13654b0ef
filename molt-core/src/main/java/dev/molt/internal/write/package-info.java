/**
 * Evicts, puts and clears, and the transaction that holds them back. They all leave through one
 * {@code Batch}.
 */
@NullMarked
package dev.molt.internal.write;

import org.jspecify.annotations.NullMarked;
