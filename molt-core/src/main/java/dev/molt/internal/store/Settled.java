package dev.molt.internal.store;

/** The outcome of asking the store whether a load's claims hold. */
public sealed interface Settled permits Settled.Ids, Unavailable {
  /** Has an id for each claim, which is 0 for one that does not hold. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, never changed.
  record Ids(long[] ids) implements Settled {}
}
