package dev.molt.internal.format;

/**
 * Tells apart keys that share an entry's name but are unequal or print differently.
 *
 * <pre>{@code
 * text.fingerprint(42L);                                // scalar
 * text.fingerprint(List.of(1, 2));                      // a value, which the text implies
 * text.fingerprint(new LinkedHashSet<>(List.of(2, 1))); // a value beyond the text: the order
 * }</pre>
 *
 * @param value 64 bits of the SHA-256 of the key's exact description; 0 only for a scalar, which
 *     means the same as the string that spells it
 * @param beyondText whether the description holds more than {@link KeyText#of} does
 */
public record Fingerprint(long value, boolean beyondText) {
  static final Fingerprint SCALAR = new Fingerprint(0, false);

  static Fingerprint composite(long bits, boolean beyondText) {
    return new Fingerprint(bits == 0 ? 1 : bits, beyondText);
  }
}
