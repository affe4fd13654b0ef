/**
 * Reaches by name the types that an application may lack, and those that moved in Boot 4. That is
 * what lets one jar serve every application on both generations.
 */
@NullMarked
package dev.molt.spring.internal.compat;

import org.jspecify.annotations.NullMarked;
