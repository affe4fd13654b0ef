/**
 * Evicts by watching SQL. What a loader reads becomes its value's dependencies, and what a
 * transaction writes invalidates them.
 */
@NullMarked
package dev.molt.jdbc;

import org.jspecify.annotations.NullMarked;
