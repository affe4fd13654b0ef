/**
 * The types that Molt shares with the code around it: settings, codecs, events and exceptions. This
 * package depends on no other part of Molt.
 */
@NullMarked
package dev.molt.spi;

import org.jspecify.annotations.NullMarked;
