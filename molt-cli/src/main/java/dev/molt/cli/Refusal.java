package dev.molt.cli;

import dev.molt.spi.RedisEndpoint.Host;

/** An error that Redis answered with. */
final class Refusal extends Failure {
  private static final long serialVersionUID = 1L;

  private final String reply;

  Refusal(Host host, String reply) {
    super(Exit.REFUSED, "Redis at " + host + " refused a command: " + reply);
    this.reply = reply;
  }

  /** Returns Redis's own words. */
  String reply() {
    return reply;
  }
}
