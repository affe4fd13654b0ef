/**
 * The near cache and the outage copy: entries that are kept in this process. A copy counts only for
 * a reader with the same tokens, and only while those are current.
 */
@NullMarked
package dev.molt.internal.local;

import org.jspecify.annotations.NullMarked;
