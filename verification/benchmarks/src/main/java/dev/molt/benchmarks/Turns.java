package dev.molt.benchmarks;

/**
 * How the trials of a comparison take turns.
 *
 * @param leadIn the seconds of unmeasured load straight before each turn
 */
record Turns(int rounds, double leadIn, double seconds) {}
