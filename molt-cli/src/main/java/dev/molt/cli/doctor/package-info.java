/**
 * The checks of {@code molt doctor}. They only read, in small steps, and one that the server
 * forbids is skipped.
 */
@NullMarked
package dev.molt.cli.doctor;

import org.jspecify.annotations.NullMarked;
