/**
 * Runs annotated methods, so that a plain {@code Cacheable} gets a lease and a fence. An {@link
 * dev.molt.spring.internal.intercept.Advice} says what to do around a method, and a driver for its
 * return type says when.
 */
@NullMarked
package dev.molt.spring.internal.intercept;

import org.jspecify.annotations.NullMarked;
