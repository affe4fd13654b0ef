/**
 * The three topologies of Redis, and the faults that can strike them. Every fault ends with the
 * servers healthy again.
 */
@NullMarked
package dev.molt.torture.faults;

import org.jspecify.annotations.NullMarked;
