package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.cache.Tags;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.store.Invalidation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code molt tag}. */
@Command(
    name = "tag",
    description =
        "Invalidates every entry with a tag, in all in-place caches and a service's compact ones.")
final class TagCommand extends Subcommand {
  @Parameters(paramLabel = "TAG", description = "The tag, such as product:42.")
  String tag = "";

  @Mixin ServiceOptions service = new ServiceOptions();

  @Override
  Report run(Terminal terminal) {
    try (Redis redis = connection.open(terminal)) {
      Tags tags = new Tags(terminal.keySecret());
      String subject = "with the tag '" + tag + "'";
      List<String> notes = new ArrayList<>();
      List<Invalidated.Part> parts = new ArrayList<>();
      Invalidation inPlace = tags.invalidationOfTag(Namespace.IN_PLACE, tag);
      Optional<Boolean> heldInPlace =
          service.allow(CacheLayout.IN_PLACE)
              ? Refusal.ifAllowed(() -> redis.exists(inPlace.name()))
              : Optional.of(false);
      Service owner = null;
      try {
        owner = owner(redis, terminal, tags);
      } catch (Refusal e) {
        if (!heldInPlace.orElse(false)) {
          throw e;
        }
        notes.add("Compact caches were not reached. Give --service for those. " + e.getMessage());
      }
      if (owner != null) {
        Invalidation drop = tags.invalidationOfTag(owner.namespace(), tag);
        parts.add(Invalidated.byDropping(redis, owner, drop, subject));
      }
      if (heldInPlace.isEmpty()) {
        if (owner == null) {
          throw new Failure(Exit.REFUSED, CacheOptions.IN_PLACE_REFUSED);
        }
        notes.add(CacheOptions.IN_PLACE_REFUSED);
      } else if (heldInPlace.get() || (owner == null && service.allow(CacheLayout.IN_PLACE))) {
        // A load creates its tags' tokens before it reads, so with no token there is none to stop.
        parts.add(Invalidated.byDropping(redis, null, inPlace, subject));
      }
      if (parts.isEmpty()) {
        throw ServiceOptions.notFound("a compact cache " + subject, redis, notes);
      }
      if (heldInPlace.orElse(false)) {
        notes.add("Their plain keys stay, so clients without Molt still read the old values.");
      } else if (parts.stream().noneMatch(Invalidated.Part::matched)) {
        notes.add(Invalidated.secretHint(terminal));
      }
      return Invalidated.of(owner, parts, null, notes)
          .logged(redis, terminal, service, "tag", null);
    }
  }

  /** Other services on the same Redis need no choice unless one of them has the tag. */
  private @Nullable Service owner(Redis redis, Terminal terminal, Tags tags) {
    if (!service.allow(CacheLayout.COMPACT)) {
      return null;
    }
    List<Service> found = service.candidates(redis, terminal);
    if (found.size() > 1
        && found.stream().noneMatch(one -> redis.exists(tags.tag(one.namespace(), tag)))) {
      return null;
    }
    return ServiceOptions.atMostOne(found, "a cache").orElse(null);
  }
}
