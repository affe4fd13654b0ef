package dev.molt.cli;

import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A command that talks to Redis. */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    optionListHeading = "%nOptions:%n",
    parameterListHeading = "%n")
abstract class Subcommand {
  @ArgGroup(
      validate = false,
      heading = "%nConnection (the password comes from MOLT_REDIS_PASSWORD or a prompt):%n")
  ConnectionOptions connection = new ConnectionOptions();

  /**
   * Declared for the help. {@link Main} looks for it first, so that it also covers usage errors.
   */
  @Option(names = "--json", arity = "0", order = 100, description = "Print JSON.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = 101,
      description = "Show this help.")
  boolean help;

  /** Checks the arguments, connects and does the work. */
  abstract Report run(Terminal terminal);
}
