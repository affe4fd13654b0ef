/**
 * Reaches the Boot types that moved to other packages in Boot 4. Going by name is what lets one jar
 * serve both generations.
 */
@NullMarked
package dev.molt.spring.internal.compat;

import org.jspecify.annotations.NullMarked;
