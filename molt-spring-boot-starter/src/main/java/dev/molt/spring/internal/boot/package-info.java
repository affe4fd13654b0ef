/**
 * The auto-configuration, which decides whether Molt supplies the cache manager. It joins settings,
 * existing configuration and the Redis address into one Molt.
 */
@NullMarked
package dev.molt.spring.internal.boot;

import org.jspecify.annotations.NullMarked;
