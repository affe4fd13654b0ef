/**
 * A small catalogue service that caches with Molt. Start at {@link dev.molt.shop.Catalog}, which
 * also runs on {@code RedisCacheManager}; the classes marked {@code @OnMolt} add what only Molt
 * has.
 */
@NullMarked
package dev.molt.shop;

import org.jspecify.annotations.NullMarked;
