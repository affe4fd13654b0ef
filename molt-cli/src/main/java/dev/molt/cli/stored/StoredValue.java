package dev.molt.cli.stored;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.codec.Compression;
import dev.molt.internal.codec.Encryption;
import dev.molt.internal.format.Payload;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of an entry's values. An entry has two while two releases, or two keys with one text, share
 * it.
 *
 * @param ttlMillis the time left, which is negative once it has expired
 * @param keyFingerprint tells apart unequal keys that have one text; null if the text is enough
 * @param value null unless it was asked for
 */
public record StoredValue(
    long ageMillis,
    long ttlMillis,
    double loadMillis,
    int version,
    String codec,
    int bytes,
    List<String> flags,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String keyFingerprint,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String value,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String readable) {
  private static final int LARGEST_SHOWN = 16 << 20;

  public static StoredValue of(Payload payload, long now, @Nullable Spelling value) {
    List<String> flags = new ArrayList<>();
    flags.add(payload.is(Payload.PUT) ? "put" : "loaded");
    Map.of(
            Payload.ABSENT,
            "absent",
            Payload.COMPRESSED,
            "compressed",
            Payload.ENCRYPTED,
            "encrypted")
        .entrySet()
        .stream()
        .filter(flag -> payload.is(flag.getKey()))
        .map(Map.Entry::getValue)
        .sorted()
        .forEach(flags::add);
    String codec =
        Stream.of("molt", "json")
            .filter(name -> Payload.codecId(name) == payload.codec())
            .findFirst()
            .orElse("custom");
    return new StoredValue(
        Math.max(0, now - payload.loadedAt()) / 1000,
        (payload.expiresAt() - now) / 1000,
        payload.loadMicros() / 1000.0,
        payload.version(),
        codec,
        payload.length(),
        flags,
        fingerprint(payload.fingerprint()),
        value == null ? null : value.exact(),
        value == null ? null : value.readable());
  }

  static @Nullable String fingerprint(long bits) {
    return bits == 0 ? null : HexFormat.of().toHexDigits(bits);
  }

  /** Returns the codec's bytes as text. Making objects of them would need the application. */
  public static Spelling reveal(Payload payload, String entryKey, Terminal terminal) {
    byte[] body =
        Arrays.copyOfRange(payload.bytes(), payload.offset(), payload.offset() + payload.length());
    try {
      if (payload.is(Payload.ENCRYPTED)) {
        String keys =
            terminal
                .variable("MOLT_ENCRYPTION_KEYS")
                .orElseThrow(
                    () ->
                        Failure.usage(
                            "The value is encrypted. Set MOLT_ENCRYPTION_KEYS to the service's encryption-keys."));
        byte[] binding =
            Payload.binding(payload.version(), payload.codec(), payload.flags(), entryKey);
        body =
            new Encryption(List.of(keys.strip().split("[,\\s]+")))
                .decrypt(body, 0, body.length, binding);
      }
      return Spelling.of(
          payload.is(Payload.COMPRESSED)
              ? Compression.decompress(body, 0, body.length, LARGEST_SHOWN)
              : body);
    } catch (GeneralSecurityException e) {
      throw Failure.usage("No key in MOLT_ENCRYPTION_KEYS decrypts the value.");
    } catch (IOException e) {
      throw new Failure(
          Exit.ATTENTION, "The value is damaged or expands to over 16 MB. Leave out --value.");
    }
  }

  public List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Age", Text.millis((double) ageMillis)));
    rows.add(
        List.of(
            "TTL",
            Text.millis((double) Math.abs(ttlMillis))
                + (ttlMillis < 0 ? " past its end" : " left")));
    rows.add(List.of("Version", Integer.toString(version)));
    rows.add(
        List.of(
            "Stored as", Text.size(bytes) + ", codec " + codec + ", " + String.join(", ", flags)));
    rows.add(List.of("Load took", Text.millis(loadMillis)));
    if (keyFingerprint != null) {
      rows.add(List.of("Fingerprint", keyFingerprint));
    }
    if (value != null) {
      rows.add(
          List.of(
              "Value",
              flags.contains("absent")
                  ? "(the source has none)"
                  : Objects.requireNonNullElse(readable, value)));
    }
    return rows;
  }
}
