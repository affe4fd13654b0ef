package dev.molt.internal.store;

import java.util.OptionalLong;

/** Receives Redis's reports of changed keys, on the I/O thread. */
public interface Tracker {

  /** Reports a change. Returns true for a token that is in use, to have it read again. */
  boolean changed(String key);

  /** Gives a token's id after it was read again: 0 if it is gone, empty if the read failed. */
  void tokenIs(String key, OptionalLong id);
}
