/**
 * What Molt knows of other libraries' classes, by name and without depending on them. Keys and
 * codecs ask {@link dev.molt.internal.library.Library}, and two lists say what is safe to read.
 */
@NullMarked
package dev.molt.internal.library;

import org.jspecify.annotations.NullMarked;
