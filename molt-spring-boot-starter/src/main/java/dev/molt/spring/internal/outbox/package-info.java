/**
 * The opt-in outbox, which writes a transaction's invalidations to a table before it commits. If
 * its instance dies before Redis has them, any other instance delivers them.
 */
@NullMarked
package dev.molt.spring.internal.outbox;

import org.jspecify.annotations.NullMarked;
