package dev.molt.cli.redis;

import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.spi.RedisEndpoint.Host;
import java.util.Optional;
import java.util.function.Supplier;

/** An error that Redis answered with. */
public final class Refusal extends Failure {
  private static final long serialVersionUID = 1L;

  private final String reply;

  Refusal(Host host, String reply) {
    super(Exit.REFUSED, "Redis at " + host + " refused a command: " + reply);
    this.reply = reply;
  }

  /** Reads something that the command can do without. */
  public static <T> Optional<T> ifAllowed(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (Refusal e) {
      return Optional.empty();
    }
  }

  /** Returns Redis's own words. */
  public String reply() {
    return reply;
  }
}
