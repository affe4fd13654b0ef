/**
 * One cache's definition, its resolved keys, and its values as payloads and vouchers. Nothing here
 * talks to a store.
 */
@NullMarked
package dev.molt.internal.entry;

import org.jspecify.annotations.NullMarked;
