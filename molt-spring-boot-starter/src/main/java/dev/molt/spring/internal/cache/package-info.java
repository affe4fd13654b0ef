/**
 * Spring's {@code Cache} on Molt's engine. It also holds the one read that the interceptors share,
 * which lets a transaction see its own changes.
 */
@NullMarked
package dev.molt.spring.internal.cache;

import org.jspecify.annotations.NullMarked;
