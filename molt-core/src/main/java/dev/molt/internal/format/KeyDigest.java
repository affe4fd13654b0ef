package dev.molt.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Replaces key text that is too long, or secret, by {@code #} and its hash. */
public final class KeyDigest {
  private static final int LONGEST_PLAIN = 200;
  private static final String HMAC = "HmacSHA256";

  private final @Nullable SecretKeySpec secret;

  /** With a secret all text is hashed, and without one only long text. */
  public KeyDigest(@Nullable String secret) {
    this.secret = secret == null ? null : new SecretKeySpec(secret.getBytes(UTF_8), HMAC);
  }

  public String of(String text) {
    if (secret == null && text.length() <= LONGEST_PLAIN) {
      // No hash starts with '#', so doubling it keeps plain text apart from hashes.
      return text.startsWith("#") ? '#' + text : text;
    }
    return '#' + Base64.getUrlEncoder().withoutPadding().encodeToString(hash(text.getBytes(UTF_8)));
  }

  private byte[] hash(byte[] text) {
    if (secret == null) {
      return Hashes.sha256(text);
    }
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(secret);
      return mac.doFinal(text);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JVM has " + HMAC, e);
    }
  }
}
