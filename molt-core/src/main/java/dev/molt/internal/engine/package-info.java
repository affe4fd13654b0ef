/**
 * The read path and the write path, written once over futures. The API and the Spring starter are
 * adapters over {@code CacheEngine}; start reading at {@code ReadPath}.
 */
@NullMarked
package dev.molt.internal.engine;

import org.jspecify.annotations.NullMarked;
