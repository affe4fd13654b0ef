/**
 * The safeguards for when Redis fails. The journal keeps invalidations until they are acknowledged,
 * and the load limit protects the source meanwhile.
 */
@NullMarked
package dev.molt.internal.guard;

import org.jspecify.annotations.NullMarked;
