/**
 * The byte-level {@code Store} that the read path talks to, and its in-process implementation. A
 * store keeps entries, tokens and leases, and knows nothing of values or callers.
 */
@NullMarked
package dev.molt.internal.store;

import org.jspecify.annotations.NullMarked;
