package dev.molt.internal.redis;

import dev.molt.adapter.Printable;
import dev.molt.internal.store.Futures;
import io.lettuce.core.RedisCommandExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The kinds of failed command that Molt tells apart. */
enum Failure {
  /** Another node owns the slot. */
  MOVED,
  /** The slot is migrating, and the keys are not here. */
  ASK,
  /** The slot is migrating, and only some of the keys are here. */
  TRYAGAIN,
  NOSCRIPT,
  OUT_OF_MEMORY,
  /** Any other error reply. */
  REFUSED,
  /** A timeout or a lost connection. */
  NO_ANSWER;

  static Failure of(Throwable failure) {
    if (!(Futures.causeOf(failure) instanceof RedisCommandExecutionException error)) {
      return NO_ANSWER;
    }
    String message = String.valueOf(error.getMessage());
    return switch (message.split(" ", 2)[0]) {
      case "MOVED" -> MOVED;
      case "ASK" -> ASK;
      case "TRYAGAIN" -> TRYAGAIN;
      case "NOSCRIPT" -> NOSCRIPT;
      default -> inScript(message);
    };
  }

  /** A script wraps its commands' errors. One that deletes a migrating key cannot set it again. */
  private static Failure inScript(String message) {
    if (message.contains("non local key") || message.contains("rehashing of the slot")) {
      return TRYAGAIN;
    }
    return message.contains("OOM command not allowed") ? OUT_OF_MEMORY : REFUSED;
  }

  boolean isMigration() {
    return this == ASK || this == TRYAGAIN;
  }

  /** Says what went wrong with a connection or a probe, and the fix where there is one. */
  static String explain(Throwable failure) {
    Throwable root = Futures.rootOf(failure);
    String message = root.getMessage() == null ? root.getClass().getName() : root.getMessage();
    if (message.contains("WRONGPASS") || message.contains("without any password configured")) {
      return "it rejected the user name or password. Check the credentials";
    }
    if (message.contains("NOAUTH")) {
      return "it requires a password, and none is set";
    }
    if (message.contains("CROSSSLOT")) {
      return "it is part of a cluster. Use redis-cluster:// or spring.data.redis.cluster.nodes";
    }
    if (root instanceof TimeoutException) {
      return "it does not answer within the read timeout";
    }
    // An "unknown command" reply repeats the arguments, which can be credentials.
    String reason = Printable.of(message.split(", with args", 2)[0]);
    return Stream.of("NOPERM", "ACL failure", "can't run this command").anyMatch(message::contains)
        ? "the ACL user lacks a permission that Molt needs (" + reason + ")"
        : reason;
  }
}
