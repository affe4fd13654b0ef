/**
 * Publishes Molt's figures to Micrometer. Counts are read from {@code stats()} at scrape time, so a
 * hit pays nothing for them.
 */
@NullMarked
package dev.molt.spring.internal.metrics;

import org.jspecify.annotations.NullMarked;
