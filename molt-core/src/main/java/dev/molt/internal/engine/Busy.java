package dev.molt.internal.engine;

/** Why a bulk read or a warm-up leaves a key for later. */
enum Busy implements Lookup {
  /** Another caller is loading it. */
  ELSEWHERE,
  /** The store gave a warm-up no lease. */
  NO_LEASE
}
