/**
 * Puts the application's own {@code RedisCacheManager}s on Molt. The beans keep their classes, and
 * their caches go on spelling keys, writing values and choosing TTLs.
 */
@NullMarked
package dev.molt.spring.internal.adopt;

import org.jspecify.annotations.NullMarked;
