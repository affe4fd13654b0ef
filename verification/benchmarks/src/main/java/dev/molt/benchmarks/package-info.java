/**
 * Measures Molt beside other Redis caches. {@code Bench} starts the servers and one {@code Worker}
 * JVM for each library, gives the workers turns, and writes the report.
 */
@NullMarked
package dev.molt.benchmarks;

import org.jspecify.annotations.NullMarked;
