/**
 * Reads and checks the {@code molt.*} properties. Every error names the property as it was typed
 * and never shows its value.
 */
@NullMarked
package dev.molt.spring.internal.settings;

import org.jspecify.annotations.NullMarked;
