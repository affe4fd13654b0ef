/**
 * What a value was built from (P10). A load gathers claims, the store settles them into the list
 * that the entry keeps, and each hit checks that list.
 */
@NullMarked
package dev.molt.internal.depend;

import org.jspecify.annotations.NullMarked;
