package dev.molt.internal.store;

/** The outcome of reading an entry. */
public sealed interface Read permits Read.Found, Read.Missing, Unavailable {

  /**
   * An entry whose tokens are current.
   *
   * @param now the store's clock, in microseconds
   */
  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  record Found(byte[] entry, long now) implements Read, Acquired {}

  /** No valid entry. */
  enum Missing implements Read {
    /** There is none, or it was invalidated. */
    NONE,
    /** The key holds bytes that are not an entry. */
    GARBAGE
  }
}
