package dev.molt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Change;
import dev.molt.adapter.Engine;
import dev.molt.internal.engine.DefaultEngine;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.write.PendingChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads an outbox row as each format wrote it. {@link #main} prints the row of a new one. */
class StoredRowTest {
  private final Molt molt = Molt.builder("catalog").environment("prod").build();
  private final Engine engine = Adapters.engineOf(molt);

  @AfterEach
  void close() {
    molt.close();
  }

  /** Returns one invalidation of each kind, or more. */
  private List<Invalidation> invalidations() {
    CacheEngine plain =
        Adapters.engineOf(
            molt.cache("plain: \u00e4", String.class, c -> c.legacyKey(key -> "old::" + key)));
    CacheEngine scoped =
        Adapters.engineOf(
            molt.cache("scoped", String.class, c -> c.scopes("tenant").variants("locale")));
    Map<String, String> acme = Map.of("tenant", "acme");
    return invalidationsOf(
        List.of(
            plain.eviction(plain.key("two\nlines", Map.of(), List.of())),
            plain.clearing(Map.of()),
            scoped.clearing(acme),
            scoped.eviction(scoped.key(42, acme, List.of())),
            engine.tagInvalidation("product:42"),
            engine.scopeInvalidation("tenant", "acme")));
  }

  private static List<Invalidation> invalidationsOf(List<Change> changes) {
    return changes.stream()
        .flatMap(change -> ((PendingChange) change).invalidations().stream())
        .toList();
  }

  private List<Invalidation> parse(String row) {
    return invalidationsOf(engine.mailbox("").changesOf(row));
  }

  @ParameterizedTest
  @ValueSource(strings = "outbox-row-1.txt")
  void whatAReleaseLeftInTheTableInvalidatesTheSameEntries(String name) throws IOException {
    String row = Files.readString(Path.of("src/test/resources/stored", name)).strip();

    assertThat(parse(row))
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
    assertThat(parse(row)).isEqualTo(inPlace());
  }

  public static void main(String[] args) {
    try (Molt molt = Molt.builder("catalog").build()) {
      DefaultEngine engine = ((DefaultMolt) molt).engine();
      Change change = PendingChange.acrossCaches(engine.shared(), inPlace());
      System.out.println(engine.mailbox("").rowOf(List.of(change)).orElseThrow().text());
    }
  }
}
