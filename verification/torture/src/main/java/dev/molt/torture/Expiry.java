package dev.molt.torture;

import dev.molt.testkit.RedisServer;

/** Checks the first half of P7: every key expires. */
final class Expiry {
  private Expiry() {}

  static boolean everyKeyExpires(RedisServer server) {
    String figures = server.info("keyspace").getOrDefault("db0", "keys=0,expires=0");
    return figures.matches("keys=(\\d+),expires=\\1(,.*)?");
  }
}
