package dev.molt.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.adapter.CacheOverride;
import dev.molt.adapter.Overrides;
import dev.molt.internal.format.BoardLine;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Store;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Keeps a service's overrides in the store, and beside them which instances have applied each. */
public record OverrideBoard(Store store, Namespace namespace) implements Overrides {
  private static final long CONFIRMATION_MILLIS = 60_000;

  /** Completes with nothing if the store does not answer. */
  CompletableFuture<Optional<List<CacheOverride>>> read() {
    return store
        .readBoard(namespace.overrides())
        .thenApply(
            board -> board.map(lines -> lines.stream().flatMap(OverrideBoard::parse).toList()));
  }

  CompletableFuture<Answer> write(CacheOverride one) {
    String text =
        one.since().toEpochMilli()
            + ","
            + one.until().toEpochMilli()
            + ","
            + Namespace.escape(one.value())
            + ","
            + Namespace.escape(one.by());
    return store.post(
        namespace.overrides(), new BoardLine(one.until().toEpochMilli(), idOf(one), text));
  }

  CompletableFuture<Answer> confirm(CacheOverride one, String instance) {
    return store.post(
        namespace.confirmations(),
        new BoardLine(
            System.currentTimeMillis() + CONFIRMATION_MILLIS,
            idOf(one) + '/' + Namespace.escape(instance),
            Long.toString(one.since().toEpochMilli())));
  }

  @Override
  public List<CacheOverride> inForce() {
    return answered(read()).stream().filter(CacheOverride::isInForce).toList();
  }

  @Override
  public void post(CacheOverride override) {
    Answer answer = write(override).join();
    if (answer != Answer.Given.YES) {
      throw new IllegalStateException(
          answer == Answer.Given.NO
              ? "The service has too many overrides. Wait until some have expired."
              : "Redis did not acknowledge the override. Repeating it is safe.");
    }
  }

  @Override
  public List<String> reached(CacheOverride override) {
    String start = idOf(override) + '/';
    return answered(store.readBoard(namespace.confirmations())).stream()
        .filter(
            line ->
                line.id().startsWith(start)
                    && line.text().equals(Long.toString(override.since().toEpochMilli())))
        .map(line -> URLDecoder.decode(line.id().substring(start.length()), UTF_8))
        .sorted()
        .toList();
  }

  private static <T> T answered(CompletableFuture<Optional<T>> read) {
    return read.join().orElseThrow(() -> new IllegalStateException("Redis did not answer."));
  }

  static String idOf(CacheOverride one) {
    return Namespace.escape(one.cache()) + '/' + one.setting();
  }

  /** Passes over a line that a later release or another client has written. */
  private static Stream<CacheOverride> parse(BoardLine line) {
    String[] id = line.id().split("/", -1);
    String[] text = line.text().split(",", -1);
    try {
      return id.length != 2 || text.length < 4
          ? Stream.empty()
          : Stream.of(
              new CacheOverride(
                  URLDecoder.decode(id[0], UTF_8),
                  id[1],
                  URLDecoder.decode(text[2], UTF_8),
                  Instant.ofEpochMilli(Long.parseLong(text[0])),
                  Instant.ofEpochMilli(Long.parseLong(text[1])),
                  URLDecoder.decode(text[3], UTF_8)));
    } catch (IllegalArgumentException unreadable) {
      return Stream.empty();
    }
  }
}
