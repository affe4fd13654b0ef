package dev.molt.spi;

/**
 * Says that a key or a value cannot be cached exactly. Molt catches it, lets the call succeed
 * without the cache and logs the message once, so the message names types and never holds data.
 *
 * <pre>{@code
 * throw new UncacheableException("com.acme.Report holds an open stream. Cache its bytes instead.");
 * }</pre>
 */
public final class UncacheableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes the cause and the fix, in whole sentences. */
  public UncacheableException(String causeAndFix) {
    super(causeAndFix, null, false, false);
  }
}
