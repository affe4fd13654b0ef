/**
 * Takes over what configured the application's previous cache manager. What Molt cannot honour
 * stops start-up with the fix.
 */
@NullMarked
package dev.molt.spring.internal.existing;

import org.jspecify.annotations.NullMarked;
