/**
 * A small catalogue service with a {@code RedisCacheManager} of its own, which Molt adopts. Start
 * at {@link dev.molt.shop.Catalog}; the classes marked {@code @Extra} add what only Molt has.
 */
@NullMarked
package dev.molt.shop;

import org.jspecify.annotations.NullMarked;
