/**
 * Fits the cache to Spring's transactions. It holds invalidations and fills back until a
 * transaction ends, and works out how old the data that a caller sees may be.
 */
@NullMarked
package dev.molt.spring.internal.tx;

import org.jspecify.annotations.NullMarked;
