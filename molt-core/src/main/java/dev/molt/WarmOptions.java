package dev.molt;

import dev.molt.internal.warm.WarmUp;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How a warm-up loads.
 *
 * <pre>{@code
 * products.warm(ids, w -> w.loader(repository::findAll).concurrency(4).progress(bar::set));
 * }</pre>
 *
 * @param <K> the keys
 * @param <V> the values
 */
public final class WarmOptions<K, V> {
  private @Nullable Function<Set<K>, Map<K, V>> loader;
  private int batchSize = WarmUp.Pace.DEFAULT.batchSize();
  private int concurrency = WarmUp.Pace.DEFAULT.concurrency();
  private Duration pause = WarmUp.Pace.DEFAULT.pause();
  private IntConsumer progress = WarmUp.Pace.DEFAULT.progress();

  WarmOptions() {}

  /** Loads each batch, on a thread of Molt's. The default is the cache's own loader. */
  public WarmOptions<K, V> loader(Function<Set<K>, Map<K, V>> value) {
    loader = value;
    return this;
  }

  /** Sets the keys in a batch. The default is 100. */
  public WarmOptions<K, V> batchSize(int value) {
    batchSize = (int) Checks.between("batch-size", value, 1, Integer.MAX_VALUE);
    return this;
  }

  /** Sets how many batches load at once. The default is 10. */
  public WarmOptions<K, V> concurrency(int value) {
    concurrency = (int) Checks.between("concurrency", value, 1, 100);
    return this;
  }

  /** Sets a pause after each batch. The default is none. */
  public WarmOptions<K, V> pause(Duration value) {
    pause = Checks.notNegative("pause", value);
    return this;
  }

  /** Is told after each batch how many keys have been dealt with. */
  public WarmOptions<K, V> progress(IntConsumer value) {
    progress = value;
    return this;
  }

  @Nullable Function<Set<K>, Map<K, V>> loader() {
    return loader;
  }

  WarmUp.Pace pace() {
    return new WarmUp.Pace(batchSize, concurrency, pause, progress);
  }
}
