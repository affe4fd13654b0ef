package dev.molt.adapter;

import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A blocking read that looks at the cache before its caller has made a {@link SourceCall}.
 *
 * <pre>{@code
 * Glance glance = products.glance(key, spec, transaction);
 * if (glance.look().isEmpty()) {
 *   SourceCall call = Adapters.call(transaction, Adapters.currentCall());
 *   glance.readIn(call, value -> true);
 *   call.get(() -> repository.find(42));
 * }
 * }</pre>
 */
public interface Glance {
  /**
   * Returns the value if one look settles the read. Otherwise the caller goes on with {@link
   * #readIn}.
   */
  Optional<Hit> look();

  /** Adds the rest of the read to a call, as {@link CacheEngine#readIn} does. */
  void readIn(SourceCall call, Predicate<@Nullable Object> stores);
}
