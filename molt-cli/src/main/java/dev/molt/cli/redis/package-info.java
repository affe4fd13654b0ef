/**
 * The command's own connections to the primaries, with bounded waits and errors in plain words.
 * Only invalidations go through the store that applications use.
 */
@NullMarked
package dev.molt.cli.redis;

import org.jspecify.annotations.NullMarked;
