package dev.molt.cli.stored;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Voucher;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a plain key holds, and what its voucher says of it.
 *
 * @param ttlMillis the time until Redis deletes the key, or null if it never does
 * @param load null unless the voucher is for these bytes
 * @param value the serializer's bytes as text, or null unless it was asked for
 */
public record PlainValue(
    int bytes,
    @Nullable Long ttlMillis,
    @Nullable Load load,
    List<Reader> readers,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String value,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String readable) {
  private static final int VERSIONS_TRIED = 1000;

  /** When and how Molt stored the bytes. */
  public record Load(long ageMillis, double loadMillis, boolean put) {}

  /**
   * A service that has loaded the key. A voucher has only a hash of its name and version.
   *
   * @param service the name, if it is the one that was given
   */
  public record Reader(
      String id,
      @Nullable String service,
      @Nullable Integer version,
      @Nullable String keyFingerprint) {

    static Reader of(Voucher.Reader reader, @Nullable String named) {
      Integer version = named == null ? null : versionOf(named, reader.service());

      return new Reader(
          HexFormat.of().toHexDigits(reader.service()),
          version == null ? null : named,
          version,
          StoredValue.fingerprint(reader.fingerprint()));
    }

    private static @Nullable Integer versionOf(String service, int id) {
      return IntStream.rangeClosed(1, VERSIONS_TRIED)
          .filter(version -> Voucher.serviceId(service, version) == id)
          .boxed()
          .findFirst()
          .orElse(null);
    }

    String describe() {
      return (service == null ? "service #" + id : "service '" + service + "', version " + version)
          + (keyFingerprint == null ? "" : ", key fingerprint " + keyFingerprint);
    }
  }

  /**
   * Describes the bytes without making objects of them.
   *
   * @param pttl what {@code PTTL} answered
   * @param service the service to name among the readers
   */
  public static PlainValue of(
      byte[] plain,
      long pttl,
      byte @Nullable [] entry,
      long now,
      @Nullable String service,
      boolean showValue) {
    Optional<Voucher> voucher = Voucher.read(entry).filter(one -> one.isFor(plain));
    Spelling value = showValue ? Spelling.of(plain) : null;
    return new PlainValue(
        plain.length,
        pttl == -1 ? null : Math.max(0, pttl),
        voucher
            .map(
                one ->
                    new Load(
                        Math.max(0, now - one.loadedAt()) / 1000,
                        one.loadMicros() / 1000.0,
                        one.put()))
            .orElse(null),
        voucher.map(Voucher::readers).orElse(List.of()).stream()
            .map(reader -> Reader.of(reader, service))
            .toList(),
        value == null ? null : value.exact(),
        value == null ? null : value.readable());
  }

  public List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Size", Text.size(bytes)));
    rows.add(
        List.of(
            "TTL", ttlMillis == null ? "none" : Text.millis(ttlMillis.doubleValue()) + " left"));
    if (load != null) {
      rows.add(List.of("Age", Text.millis((double) load.ageMillis)));
      rows.add(
          List.of("Stored by", load.put ? "a put" : "a load of " + Text.millis(load.loadMillis)));
    }
    readers.forEach(reader -> rows.add(List.of("Reader", reader.describe())));
    if (value != null) {
      rows.add(List.of("Value", Objects.requireNonNullElse(readable, value)));
    }
    return rows;
  }
}
