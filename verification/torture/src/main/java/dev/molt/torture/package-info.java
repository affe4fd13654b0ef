/**
 * The program behind {@code scripts/torture}. It starts the servers and the application's
 * processes, strikes them with faults, and reports what the processes have found.
 */
@NullMarked
package dev.molt.torture;

import org.jspecify.annotations.NullMarked;
