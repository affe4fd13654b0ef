package dev.molt.internal.store;

/** The outcome of recording what a near cache holds. */
public enum Held {
  /** Writers of these names wait from now on. */
  THESE,
  /** The record is full, so all the stripe's writers do. */
  ALL,
  /** The store did not answer. */
  NOTHING
}
