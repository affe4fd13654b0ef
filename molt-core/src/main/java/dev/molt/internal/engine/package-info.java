/** Implements the adapter API over the packages that read and write. */
@NullMarked
package dev.molt.internal.engine;

import org.jspecify.annotations.NullMarked;
