/**
 * Molt's health indicator and its Actuator endpoint. They report from local state, so they answer
 * at once when Redis does not.
 */
@NullMarked
package dev.molt.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
