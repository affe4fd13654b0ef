package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.engine.Tags;
import dev.molt.internal.store.Invalidation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code molt tag}. */
@Command(
    name = "tag",
    description = "Invalidates every entry with a tag, in all of a service's caches.")
final class TagCommand extends Subcommand {
  @Parameters(paramLabel = "TAG", description = "The tag, such as product:42.")
  String tag = "";

  @Mixin ServiceOptions service = new ServiceOptions();

  @Override
  Report run(Terminal terminal) {
    try (Redis redis = connection.open(terminal)) {
      Service owner = service.any(redis, terminal);
      Invalidation drop = new Tags(terminal.keySecret()).invalidationOfTag(owner.namespace(), tag);
      return Invalidated.byDropping(redis, terminal, owner, drop, "with the tag '" + tag + "'");
    }
  }
}
