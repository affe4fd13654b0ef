package dev.molt.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spi.SettingException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncryptionTest {
  private static final String OLD = "AAAAAAAAAAAAAAAAAAAAAA==";
  private static final String NEW = "+/+/+/+/+/+/+/+/+/+/+/+/+/+/+/+/+/+/+/+/+/8=";
  private static final byte[] PLAIN = "ann@example.org".getBytes(UTF_8);
  private static final byte[] KEY = {1};

  private final Encryption rotated = new Encryption(List.of(NEW, OLD));

  @Test
  void firstKeyEncryptsAndAnyDecrypts() throws GeneralSecurityException {
    Encryption old = new Encryption(List.of(OLD));

    assertThat(decrypt(rotated, old.encrypt(PLAIN, KEY), KEY)).isEqualTo(PLAIN);
    assertThat(decrypt(new Encryption(List.of(NEW)), rotated.encrypt(PLAIN, KEY), KEY))
        .isEqualTo(PLAIN);
    assertThatThrownBy(() -> decrypt(old, rotated.encrypt(PLAIN, KEY), KEY))
        .isInstanceOf(GeneralSecurityException.class);
  }

  @Test
  void sameValueNeverLooksTheSame() {
    assertThat(rotated.encrypt(PLAIN, KEY))
        .isNotEqualTo(rotated.encrypt(PLAIN, KEY))
        .asString(UTF_8)
        .doesNotContain("example");
  }

  @Test
  void changedCutOrMovedValueIsRefused() {
    byte[] sealed = rotated.encrypt(PLAIN, KEY);

    assertThatThrownBy(() -> decrypt(rotated, sealed, new byte[] {2}))
        .isInstanceOf(GeneralSecurityException.class);
    for (int i = 0; i < sealed.length; i++) {
      int at = i;
      byte[] changed = sealed.clone();
      changed[at] ^= 1;
      assertThatThrownBy(() -> decrypt(rotated, changed, KEY))
          .isInstanceOf(GeneralSecurityException.class);
      assertThatThrownBy(() -> rotated.decrypt(sealed, 0, at, KEY))
          .isInstanceOf(GeneralSecurityException.class);
    }
  }

  @Test
  void keyMayBeUrlSafeUnpaddedAndFollowedByALineBreak() throws GeneralSecurityException {
    String typed = " " + NEW.replace('+', '-').replace('/', '_').replace("=", "") + "\n";

    assertThat(decrypt(new Encryption(List.of(typed)), rotated.encrypt(PLAIN, KEY), KEY))
        .isEqualTo(PLAIN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2!", "aHVudGVyMg=="})
  void badKeyIsNamedByPositionAndNeverShown(String key) {
    assertThatThrownBy(() -> new Encryption(List.of(NEW, key)))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("encryption-keys", "key 2", "openssl")
        .hasMessageNotContaining(key)
        .hasNoCause();
  }

  private static byte[] decrypt(Encryption encryption, byte[] sealed, byte[] boundTo)
      throws GeneralSecurityException {
    byte[] entry = ByteBuffer.allocate(sealed.length + 5).put(new byte[3]).put(sealed).array();
    return encryption.decrypt(entry, 3, sealed.length, boundTo);
  }
}
