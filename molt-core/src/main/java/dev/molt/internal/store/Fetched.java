package dev.molt.internal.store;

import org.jspecify.annotations.Nullable;

/** The outcome of reading an entry. */
public sealed interface Fetched
    permits Fetched.Found, Fetched.Outdated, Fetched.Loose, Fetched.Missing, Unavailable {
  /** Returns what the plain key holds, with its entry, or null if it holds nothing. */
  default @Nullable Loose plainBytes() {
    if (this instanceof Found found && found.plain != null) {
      return new Loose(found.entry, found.plain);
    }
    if (this instanceof Outdated outdated) {
      return outdated.found.plainBytes();
    }
    return this instanceof Loose loose ? loose : null;
  }

  /**
   * An entry whose tokens are current.
   *
   * @param plain what the plain key holds, which the entry may not vouch for
   * @param now the store's clock, in microseconds
   */
  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  record Found(byte[] entry, byte @Nullable [] plain, long now) implements Fetched, Acquired {
    public Found(byte[] entry, long now) {
      this(entry, null, now);
    }
  }

  /** An entry whose tokens are current, but something that it was built from has changed. */
  record Outdated(Found found) implements Fetched {}

  /**
   * Bytes at a plain key that has no valid entry.
   *
   * @param entry an entry that was invalidated, if there is one
   */
  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  record Loose(byte @Nullable [] entry, byte[] plain) implements Fetched {}

  /** No valid entry. */
  enum Missing implements Fetched {
    /** There is none, or it was invalidated. */
    NONE,
    /** The key holds bytes that are not an entry. */
    GARBAGE
  }
}
