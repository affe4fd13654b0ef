package dev.molt.cli.doctor;

import dev.molt.cli.stored.InPlaceKeys;
import dev.molt.cli.terminal.Text;
import java.util.regex.Pattern;

/** What a key seems to be for, going by its name. */
enum Use {
  MOLT,
  /** A plain key that has a voucher, which its name does not show. */
  IN_PLACE,
  /** RedisCacheManager's {@code cache::key}. */
  SPRING_CACHE,
  OTHER_CACHE,
  SESSION,
  QUEUE,
  LOCK,
  UNKNOWN;

  private static final Pattern SPRING_NAME = Pattern.compile("::");
  private static final Pattern CACHE_NAME = word("cached?");
  private static final Pattern SESSION_NAME = word("sess(?:ions?)?");
  private static final Pattern QUEUE_NAME = word("queues?|bull|celery|sidekiq|resque|rq");
  private static final Pattern LOCK_NAME = word("(?:red|shed)?locks?");

  private static Pattern word(String choices) {
    return Pattern.compile("(?i)(?<![a-z0-9])(?:" + choices + ")(?![a-z0-9])");
  }

  static Use of(byte[] key) {
    String name = Text.of(key);
    if (InPlaceKeys.isMolts(key)) {
      return MOLT;
    } else if (SPRING_NAME.matcher(name).find()) {
      return SPRING_CACHE;
    } else if (SESSION_NAME.matcher(name).find()) {
      return SESSION;
    } else if (CACHE_NAME.matcher(name).find()) {
      return OTHER_CACHE;
    } else if (QUEUE_NAME.matcher(name).find()) {
      return QUEUE;
    }
    return LOCK_NAME.matcher(name).find() ? LOCK : UNKNOWN;
  }

  /** An application may also keep its sessions in a cache. */
  static boolean isNamedLikeSession(String name) {
    return SESSION_NAME.matcher(name).find();
  }

  boolean isCache() {
    return this == MOLT || this == IN_PLACE || this == SPRING_CACHE || this == OTHER_CACHE;
  }
}
