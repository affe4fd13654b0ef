/**
 * The history of writes that all processes share, and the rules that judge a read by it. It knows
 * nothing of Spring or of Molt.
 */
@NullMarked
package dev.molt.torture.ledger;

import org.jspecify.annotations.NullMarked;
