/**
 * The Spring Boot application that is tortured. Each of its processes reads and writes versioned
 * rows through the cache, and has every read checked.
 */
@NullMarked
package dev.molt.torture.app;

import org.jspecify.annotations.NullMarked;
