/**
 * What a framework needs to put its own caches and transactions on Molt. Start at {@code
 * dev.molt.Adapters}. Only Molt implements these interfaces, except {@link dev.molt.adapter.Intent}
 * and {@link dev.molt.adapter.Outbox}.
 */
@NullMarked
package dev.molt.adapter;

import org.jspecify.annotations.NullMarked;
