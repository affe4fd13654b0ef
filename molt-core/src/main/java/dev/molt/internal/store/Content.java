package dev.molt.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * What a fill or a put writes.
 *
 * @param keepUntil when the keys expire, on the store's clock
 * @param action what happens to the address's plain key
 * @param plain the bytes for the plain key, if it is set
 */
@SuppressWarnings("ArrayRecordComponent") // Only passed on to the store.
public record Content(
    byte[] entry,
    long keepUntil,
    Content.Plain action,
    byte @Nullable [] plain,
    Content.Condition condition) {

  /** What happens to a plain key. The scripts know these by name. */
  public enum Plain {
    KEEP,
    UNLINK,
    SET,
    /** It is set with no expiry. */
    PERSIST
  }

  /** What is special about a fill of a plain key. The scripts know these by name too. */
  public enum Condition {
    NONE,
    /** It stores nothing if the plain key exists. */
    IF_ABSENT,
    /** Another fill is to follow under the same lease. */
    KEEPING_LEASE
  }

  /** Returns an entry that stands alone, or that vouches for the bytes that are there. */
  public static Content of(byte[] entry, long keepUntil) {
    return new Content(entry, keepUntil, Plain.KEEP, null, Condition.NONE);
  }

  public Content with(Condition other) {
    return new Content(entry, keepUntil, action, plain, other);
  }
}
