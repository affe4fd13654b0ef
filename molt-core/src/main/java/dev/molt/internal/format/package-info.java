/**
 * What Molt stores: the text of its Redis keys and the bytes of an entry. Releases that share a
 * Redis must agree on everything in this package.
 */
@NullMarked
package dev.molt.internal.format;

import org.jspecify.annotations.NullMarked;
