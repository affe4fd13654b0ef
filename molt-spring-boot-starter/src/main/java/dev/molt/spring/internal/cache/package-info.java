/** Spring's {@code Cache} on Molt's engine, with the scopes and transactions of an application. */
@NullMarked
package dev.molt.spring.internal.cache;

import org.jspecify.annotations.NullMarked;
