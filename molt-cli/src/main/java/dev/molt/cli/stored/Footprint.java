package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.terminal.Text;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts a cache's keys, and estimates their memory from the first that a scan meets. */
public final class Footprint {
  private static final int SAMPLE = 500;

  private final List<byte[]> sample = new ArrayList<>();
  private long count;

  public void add(byte[] key) {
    if (++count <= SAMPLE) {
      sample.add(key);
    }
  }

  public long count() {
    return count;
  }

  /** Returns nothing if Redis refuses {@code MEMORY USAGE}. */
  public Optional<Long> bytes(Redis redis, boolean withVouchers) {
    Stream<byte[]> vouchers =
        withVouchers
            ? sample.stream().map(InPlaceKeys::voucherOf).map(Text::bytes)
            : Stream.empty();
    var byNode =
        Stream.concat(sample.stream(), vouchers).collect(Collectors.groupingBy(redis::ownerOf));
    return Refusal.ifAllowed(
            () ->
                byNode.entrySet().stream()
                    .flatMap(
                        own ->
                            own
                                .getKey()
                                .forEach(own.getValue(), RedisAsyncCommands::memoryUsage)
                                .stream())
                    .filter(Objects::nonNull)
                    .mapToLong(Long::longValue)
                    .sum())
        .map(sum -> sample.isEmpty() ? 0 : sum * count / sample.size());
  }
}
