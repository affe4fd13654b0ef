package dev.molt.cli;

import dev.molt.cli.redis.Delivery;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.store.Invalidation;
import java.util.List;

/**
 * An invalidation that Redis acknowledged.
 *
 * @param matched whether Redis held something that it applies to
 */
record Invalidated(Service service, boolean matched, String message) implements Report {
  @Override
  public Exit exit() {
    return Exit.doneIf(matched);
  }

  @Override
  public List<String> lines() {
    return List.of(message);
  }

  /**
   * Drops the token of a tag or scope in all stripes.
   *
   * @param subject names the entries that depend on it
   */
  static Invalidated byDropping(
      Redis redis, Terminal terminal, Service service, Invalidation drop, String subject) {
    boolean matched = redis.exists(drop.name());
    Delivery.send(redis, service.namespace(), List.of(drop));
    String hint =
        terminal.keySecret() == null
            ? "If the service sets key-secret, set MOLT_KEY_SECRET too."
            : "MOLT_KEY_SECRET must be the service's key-secret, or unset if it has none.";
    return new Invalidated(
        service,
        matched,
        matched
            ? "Invalidated the entries %s in %s.".formatted(subject, service)
            : "Found no entries %s in %s. %s".formatted(subject, service, hint));
  }
}
