package dev.molt.spring.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.Molt;
import dev.molt.internal.engine.CacheEngine;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads an outbox row as each format wrote it. {@link #main} prints the row of a new one. */
class StoredRowTest {
  /** Returns one invalidation of each kind, or more. */
  private static List<Invalidation> invalidations() {
    try (Molt molt = Molt.builder("catalog").environment("prod").build()) {
      CacheEngine plain =
          CacheEngine.of(
              molt.cache("plain: \u00e4", String.class, c -> c.legacyKey(key -> "old::" + key)));
      CacheEngine scoped =
          CacheEngine.of(
              molt.cache("scoped", String.class, c -> c.scopes("tenant").variants("locale")));
      Map<String, String> acme = Map.of("tenant", "acme");
      return Stream.of(
              plain.key("two\nlines", Map.of(), List.of()).eviction(),
              plain.clearing(Map.of()).invalidations(),
              scoped.clearing(acme).invalidations(),
              scoped.key(42, acme, List.of()).eviction(),
              plain.shared().invalidationOfTag("product:42"),
              plain.shared().invalidationOfScope("tenant", "acme"))
          .flatMap(List::stream)
          .toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = "outbox-row-1.txt")
  void whatAReleaseLeftInTheTableInvalidatesTheSameEntries(String name) throws IOException {
    String row = Files.readString(Path.of("src/test/resources/stored", name)).strip();

    assertThat(RowText.parse(row))
        .isEqualTo(invalidations())
        .extracting(Invalidation::kind)
        .contains(Invalidation.Kind.values());
  }

  private static List<Invalidation> inPlace() {
    Prefix prefix = Prefix.ofPattern("role:7:*".getBytes(UTF_8));
    PlainKey key = new PlainKey("role:7:two\nlines".getBytes(UTF_8));
    return List.of(
        Invalidation.evict(new Address(key, List.of(prefix.token()), null)),
        Invalidation.renew(prefix.token(), Stripes.ALL));
  }

  @Test
  void aRowOfFormat2InvalidatesTheSamePlainKeys() throws IOException {
    String row = Files.readString(Path.of("src/test/resources/stored/outbox-row-2.txt")).strip();
    assertThat(RowText.parse(row)).isEqualTo(inPlace());
  }

  public static void main(String[] args) {
    System.out.println(RowText.of(inPlace()));
  }
}
