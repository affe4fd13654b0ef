/**
 * Finds and reads what Molt has stored, without the application's settings or classes. It learns a
 * cache's scopes and hashing from the keys in Redis.
 */
@NullMarked
package dev.molt.cli.stored;

import org.jspecify.annotations.NullMarked;
