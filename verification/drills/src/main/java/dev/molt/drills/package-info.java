/**
 * The programs behind {@code scripts/demo} and {@code scripts/drill}. They run two real instances
 * of the shop on each cache manager, send both the same HTTP traffic, and report what they measure.
 */
@NullMarked
package dev.molt.drills;

import org.jspecify.annotations.NullMarked;
