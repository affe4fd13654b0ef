package dev.molt.internal.store;

/** Receives Redis's reports of changed keys, on the I/O thread. */
public interface Tracker {
  /** Reports a change of an entry, a token or an alarm. */
  void changed(String key);

  /** Reports a change of what may be the plain key of this voucher. */
  void plainKeyChanged(String voucherKey);

  /** Gives a token's id, or 0 if it is gone, after it was read again with tracking. */
  void tokenIs(String key, long id, Window window);
}
