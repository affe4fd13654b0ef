package dev.molt.cli.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.molt.cli.redis.Node;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.stored.InPlaceKeys;
import dev.molt.cli.terminal.Text;
import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A bounded random choice of a primary's keys, or all of them if they are few. */
final class Sample {
  private static final int BATCH = 50;

  /** A key with the answer to one question about it. */
  record Answer<T>(String name, Use use, T value) {}

  private final Node node;
  private final List<byte[]> keys;
  private final List<Use> uses = new ArrayList<>();

  private Sample(Redis redis, Node node, List<byte[]> keys) {
    this.node = node;
    this.keys = keys;
    for (int from = 0; from < keys.size(); from += BATCH) {
      uses.addAll(usesOf(redis, keys.subList(from, Math.min(from + BATCH, keys.size()))));
      Slices.pause();
    }
  }

  /** Goes by names alone if Redis does not show the vouchers. */
  private static List<Use> usesOf(Redis redis, List<byte[]> batch) {
    List<Boolean> vouched =
        Refusal.ifAllowed(() -> InPlaceKeys.haveVouchers(redis, batch))
            .orElse(Collections.nCopies(batch.size(), false));
    return IntStream.range(0, batch.size())
        .mapToObj(i -> vouched.get(i) ? Use.IN_PLACE : Use.of(batch.get(i)))
        .toList();
  }

  /** RANDOMKEY is not used: on a server with many expired keys one call can run for long. */
  static Sample take(Redis server, Node node, long total, int size) {
    Map<String, byte[]> found = new LinkedHashMap<>();
    boolean whole = total <= 2L * size;
    ScanCursor cursor = ScanCursor.INITIAL;
    int mostSlices = 20 + 4 * size / Slices.KEYS_EACH;
    for (int i = 0; i < mostSlices && found.size() < size && !(whole && cursor.isFinished()); i++) {
      ScanCursor from = whole ? cursor : Slices.randomCursor();
      KeyScanCursor<byte[]> page = node.call(redis -> redis.scan(from, Slices.size()));
      page.getKeys().forEach(key -> found.put(new String(key, ISO_8859_1), key));
      cursor = page;
      Slices.pause();
    }
    return new Sample(server, node, found.values().stream().limit(size).toList());
  }

  int size() {
    return keys.size();
  }

  boolean has(Use use) {
    return uses.contains(use);
  }

  /** Asks about each key, a few at a time. A key that has gone meanwhile may be left out. */
  <T> List<Answer<T>> ask(
      BiFunction<RedisAsyncCommands<byte[], byte[]>, byte[], RedisFuture<T>> question) {
    List<Answer<T>> answers = new ArrayList<>();
    for (int from = 0; from < keys.size(); from += BATCH) {
      List<byte[]> batch = keys.subList(from, Math.min(from + BATCH, keys.size()));
      List<T> values = node.forEach(batch, question);
      for (int i = 0; i < batch.size(); i++) {
        if (values.get(i) != null) {
          answers.add(new Answer<>(Text.of(batch.get(i)), uses.get(from + i), values.get(i)));
        }
      }
      Slices.pause();
    }
    return answers;
  }
}
