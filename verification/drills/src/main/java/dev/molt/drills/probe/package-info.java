/**
 * The measuring hooks that run inside a shop's JVM. They are added from outside, so the example
 * itself holds none of them and every cache manager is measured at the same two places.
 */
@NullMarked
package dev.molt.drills.probe;

import org.jspecify.annotations.NullMarked;
