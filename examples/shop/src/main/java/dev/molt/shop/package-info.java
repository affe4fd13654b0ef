/**
 * A small catalogue service that caches with Molt. Start at {@link dev.molt.shop.Catalog}, which
 * uses Spring's own annotations and runs unchanged on {@code RedisCacheManager}.
 */
@NullMarked
package dev.molt.shop;

import org.jspecify.annotations.NullMarked;
