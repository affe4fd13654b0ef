package dev.molt.internal.codec;

import dev.molt.spi.SettingException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts payloads with AES-GCM as {@code nonce, ciphertext, tag}. The first key encrypts and any
 * key decrypts, so keys can be rotated.
 *
 * <pre>{@code
 * Encryption encryption = new Encryption(List.of(newKey, oldKey));
 * byte[] sealed = encryption.encrypt(plain, redisKey);
 * byte[] again = encryption.decrypt(sealed, 0, sealed.length, redisKey);
 * }</pre>
 */
public final class Encryption {
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;

  private final List<SecretKey> keys = new ArrayList<>();
  private final SecureRandom random = new SecureRandom();

  /** Takes keys of 16, 24 or 32 bytes, in standard or URL-safe Base64. */
  public Encryption(List<String> base64Keys) {
    if (base64Keys.isEmpty()) {
      throw invalid("needs at least one key");
    }
    for (String key : base64Keys) {
      keys.add(parse(key, keys.size() + 1));
    }
  }

  /** Returns bytes that decrypt only together with the same {@code boundTo}. */
  public byte[] encrypt(byte[] plain, byte[] boundTo) {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    byte[] sealed = Arrays.copyOf(nonce, NONCE_BYTES + plain.length + TAG_BYTES);
    try {
      cipher(Cipher.ENCRYPT_MODE, keys.get(0), sealed, 0, boundTo)
          .doFinal(plain, 0, plain.length, sealed, NONCE_BYTES);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM cannot encrypt with AES-GCM.", e);
    }
  }

  /**
   * Returns the original bytes.
   *
   * @throws GeneralSecurityException if they were changed, moved, or encrypted with another key
   */
  public byte[] decrypt(byte[] bytes, int offset, int length, byte[] boundTo)
      throws GeneralSecurityException {
    GeneralSecurityException failure = null;
    for (int i = 0; i < keys.size() && length >= NONCE_BYTES + TAG_BYTES; i++) {
      try {
        return cipher(Cipher.DECRYPT_MODE, keys.get(i), bytes, offset, boundTo)
            .doFinal(bytes, offset + NONCE_BYTES, length - NONCE_BYTES);
      } catch (AEADBadTagException e) {
        failure = e;
      }
    }
    throw new GeneralSecurityException("No configured key decrypts the value.", failure);
  }

  private static Cipher cipher(int mode, SecretKey key, byte[] nonce, int offset, byte[] boundTo)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce, offset, NONCE_BYTES));
    cipher.updateAAD(boundTo);
    return cipher;
  }

  private static SecretKey parse(String base64, int position) {
    byte[] key;
    try {
      key = Base64.getDecoder().decode(base64.strip().replace('-', '+').replace('_', '/'));
    } catch (IllegalArgumentException e) {
      // The decoder's message shows a character of the key.
      throw invalid("must hold Base64, but key " + position + " is something else");
    }
    if (key.length != 16 && key.length != 24 && key.length != 32) {
      throw invalid(
          "must hold keys of 16, 24 or 32 bytes, but key " + position + " has " + key.length);
    }
    return new SecretKeySpec(key, "AES");
  }

  private static SettingException invalid(String problem) {
    return new SettingException(
        "encryption-keys", problem + ". Make a key with: openssl rand -base64 32");
  }
}
