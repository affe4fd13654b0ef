package dev.molt.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.molt.adapter.CacheOverride;
import dev.molt.cli.redis.Delivery;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.store.Invalidation;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Invalidations that Redis acknowledged.
 *
 * @param service whose compact caches they were sent to, if anyone's
 * @param matched whether Redis held something that they apply to
 * @param layouts the layouts in which it did
 * @param swept whether an in-place clear deleted the plain keys; null for anything else
 */
record Invalidated(
    @Nullable Service service,
    boolean matched,
    List<CacheLayout> layouts,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean swept,
    String message,
    List<String> notes)
    implements Report {

  /** What happened in one layout. */
  record Part(CacheLayout layout, boolean matched, String message) {}

  /** Joins what happened in each layout. */
  static Invalidated of(
      @Nullable Service service, List<Part> parts, @Nullable Boolean swept, List<String> notes) {
    List<Part> matched = parts.stream().filter(Part::matched).toList();
    return new Invalidated(
        service,
        !matched.isEmpty(),
        matched.stream().map(Part::layout).toList(),
        swept,
        parts.stream().map(part -> part.message().strip()).collect(joining(" ")),
        notes);
  }

  /**
   * Has the service's instances log the action. It leaves out the key or the tag, which may be
   * secret.
   */
  Invalidated logged(
      Redis redis,
      Terminal terminal,
      ServiceOptions options,
      String action,
      @Nullable String cache) {
    Service owner = service == null ? options.named(terminal).orElse(null) : service;
    if (owner == null) {
      return this;
    }
    String outcome =
        (matched ? "it reached entries" : "it found no entries")
            + (cache == null ? "." : " of the cache '" + cache + "'.");
    CacheOverride notice =
        CacheOverride.notice(
            Objects.requireNonNullElse(cache, ""), action, outcome, terminal.user());
    try {
      return Delivery.withOverrides(
          redis,
          owner.namespace(),
          board -> {
            board.post(notice);
            return this;
          });
    } catch (Failure refused) {
      return new Invalidated(
          service,
          matched,
          layouts,
          swept,
          message,
          Stream.concat(
                  notes.stream(),
                  Stream.of("The service's instances could not be told to log this."))
              .toList());
    }
  }

  @Override
  public Exit exit() {
    return Exit.doneIf(matched);
  }

  @Override
  public List<String> lines() {
    return Stream.concat(Stream.of(message), notes.stream()).toList();
  }

  /**
   * Drops the token of a tag or scope in all stripes.
   *
   * @param service whose token it is, or null for that of the in-place caches
   * @param subject names the entries that depend on it
   */
  static Part byDropping(
      Redis redis, @Nullable Service service, Invalidation drop, String subject) {
    boolean matched = redis.exists(drop.name());
    Delivery.send(redis, new Namespace(drop.name().head()), List.of(drop));
    return new Part(
        service == null ? CacheLayout.IN_PLACE : CacheLayout.COMPACT,
        matched,
        "%s entries %s in %s."
            .formatted(
                matched ? "Invalidated the" : "Found no",
                subject,
                service == null ? "the in-place caches" : service));
  }

  /** Says what may explain that no token of a tag or scope was found. */
  static String secretHint(Terminal terminal) {
    return terminal.keySecret() == null
        ? "If the service sets key-secret, set MOLT_KEY_SECRET too."
        : "MOLT_KEY_SECRET must be the service's key-secret, or unset if it has none.";
  }
}
