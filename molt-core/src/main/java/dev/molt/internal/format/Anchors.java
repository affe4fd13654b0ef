package dev.molt.internal.format;

import java.nio.ByteBuffer;

/**
 * Reads an anchor, which stands for an entry in the entries that were built from it. It lies at the
 * end of the entry's lease key, so the evicts and puts of every release delete it, and a reload
 * does not.
 *
 * <pre>
 * lease key = [lease] [anchor]
 * anchor    = id:8 created:8 zero:1
 * </pre>
 */
public final class Anchors {
  private static final int SIZE = 17;

  private Anchors() {}

  /** Returns how many of a lease key's bytes come before its anchor. */
  public static int leaseLength(byte[] stored) {
    return stored.length >= SIZE && stored.length % Long.BYTES == 1
        ? stored.length - SIZE
        : stored.length;
  }

  /** Returns 0 if the bytes hold no anchor. */
  public static long id(byte[] stored) {
    int at = leaseLength(stored);
    return at == stored.length ? 0 : ByteBuffer.wrap(stored).getLong(at);
  }
}
