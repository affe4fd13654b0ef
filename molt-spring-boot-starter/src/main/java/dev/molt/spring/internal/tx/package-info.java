/**
 * Follows Spring's transactions, and gives each one a transaction of Molt's. It also works out how
 * old the data that a caller sees may be.
 */
@NullMarked
package dev.molt.spring.internal.tx;

import org.jspecify.annotations.NullMarked;
