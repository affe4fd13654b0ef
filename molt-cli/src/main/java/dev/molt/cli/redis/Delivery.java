package dev.molt.cli.redis;

import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.redis.RedisOptions;
import dev.molt.internal.redis.RedisStore;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.SystemScheduler;
import io.lettuce.core.ScriptOutputType;
import java.util.List;

/** Sends invalidations through the store that applications use, and insists on an answer. */
public final class Delivery {
  private Delivery() {}

  /** Returns only if Redis acknowledged them all. Nothing retries after the command has ended. */
  public static void send(Redis redis, Namespace namespace, List<Invalidation> invalidations) {
    RedisOptions options =
        new RedisOptions(
            redis.endpoint(), namespace, redis.timeout(), redis.timeout(), false, false);
    long failed = 0;
    try (SystemScheduler scheduler = new SystemScheduler(Delivery.class.getClassLoader());
        RedisStore store = RedisStore.open(options, scheduler)) {
      for (Invalidation invalidation : invalidations) {
        failed |= store.invalidate(invalidation).join().failed();
      }
    }
    if (failed != 0) {
      throw new Failure(
          Exit.REFUSED,
          "Redis did not acknowledge the invalidation, so old values may still be served. Repeating it is safe."
              + cause(redis, namespace.probe().in(Long.numberOfTrailingZeros(failed))));
    }
  }

  /**
   * The store keeps no errors, so this has Redis refuse the deletion of a key that never exists.
   */
  private static String cause(Redis redis, String probe) {
    try {
      redis.call(
          probe,
          commands ->
              commands.eval(
                  "redis.call('TIME') redis.call('DEL', KEYS[1]) return redis.call('UNLINK', KEYS[1])",
                  ScriptOutputType.INTEGER,
                  new byte[][] {Text.bytes(probe)}));
      return "";
    } catch (Failure e) {
      return " " + e.getMessage();
    }
  }
}
