package dev.molt.cli;

import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Output;
import dev.molt.cli.terminal.Terminal;
import dev.molt.spi.SettingException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Starts the {@code molt} command.
 *
 * <pre>{@code
 * java -jar molt.jar doctor redis://localhost:6379
 * }</pre>
 */
@Command(
    name = "molt",
    description = "Examines a Redis, and inspects, evicts, clears and switches Molt's caches.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      DoctorCommand.class, CachesCommand.class, KeysCommand.class, InspectCommand.class,
          EvictCommand.class,
      ClearCommand.class, TagCommand.class, PurgeCommand.class, OverrideCommand.class,
          CommandLine.HelpCommand.class
    },
    mixinStandardHelpOptions = true,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done, valid, or no warnings.",
      "1:Nothing matched, the entry is not known to be valid, or doctor warns.",
      "2:The arguments are wrong or not enough.",
      "3:Redis cannot be reached, or refused the login.",
      "4:Redis refused a command, or did not acknowledge an invalidation."
    },
    footer = {
      "%nExamples:",
      "  molt doctor redis://localhost:6379",
      "  export MOLT_REDIS_URL=redis://localhost:6379",
      "  molt inspect products 42",
      "  molt clear --prefix acme:products:: --sweep"
    })
public final class Main {
  private Main() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] arguments) {
    System.exit(run(Terminal.system(), arguments));
  }

  static int run(Terminal terminal, String... arguments) {
    CommandLine line =
        new CommandLine(new Main())
            .setOut(terminal.out())
            .setErr(terminal.err())
            .setExpandAtFiles(false) // A key may start with @.
            .setSubcommandsCaseInsensitive(true)
            .setUsageHelpAutoWidth(terminal.interactive())
            .setUsageHelpLongOptionsMaxWidth(24);
    line.getCommandSpec()
        .version(
            "molt "
                + Objects.requireNonNullElse(
                    Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
    Output output =
        new Output(
            terminal,
            Arrays.stream(arguments)
                .takeWhile(word -> !word.equals("--"))
                .anyMatch("--json"::equals));
    try {
      refuseLostCharacters(arguments);
      ParseResult parsed = line.parseArgs(arguments);
      if (CommandLine.printHelpIfRequested(parsed)) {
        return Exit.DONE.code();
      }
      if (!parsed.hasSubcommand()) {
        line.usage(terminal.err());
        return Exit.USAGE.code();
      }
      return output.print(
          ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(terminal));
    } catch (ParameterException e) {
      String name = e.getCommandLine().getCommandSpec().qualifiedName();
      return output.print(Failure.usage(explain(e) + " See '" + name + " --help'."));
    } catch (SettingException e) {
      String subject =
          e.setting().equals("redis.url")
              ? "The URL"
              : "MOLT_" + e.setting().replace('-', '_').toUpperCase(Locale.ROOT);
      return output.print(Failure.usage(subject + " " + e.problem()));
    } catch (Failure e) {
      return output.print(e);
    } catch (RuntimeException e) {
      return output.print(
          new Failure(
              Exit.BUG,
              "This is a bug in molt: "
                  + e.getClass().getName()
                  + Arrays.stream(e.getStackTrace()).limit(4).toList()));
    }
  }

  /** The JVM replaces what the locale cannot read, and another key would be evicted. */
  private static void refuseLostCharacters(String... arguments) {
    if (Arrays.stream(arguments).anyMatch(word -> word.indexOf(0xFFFD) >= 0)) {
      throw Failure.usage(
          "An argument has characters that this locale cannot read. Set LC_ALL=C.UTF-8.");
    }
  }

  /** Picocli quotes the words that it rejects, and one of them may be a password. */
  private static String explain(ParameterException problem) {
    if (!(problem instanceof UnmatchedArgumentException unmatched)
        || unmatched.getUnmatched().isEmpty()) {
      return String.valueOf(problem.getMessage())
              .replaceAll("(?s)://.*@", "://***@")
              .replaceAll("\\.?$", "")
          + ".";
    }
    Matcher option = Pattern.compile("--[\\w-]+|-\\w").matcher(unmatched.getUnmatched().get(0));
    if (!option.lookingAt()) {
      return problem.getCommandLine().getParent() == null
          ? "The commands are "
              + String.join(", ", problem.getCommandLine().getSubcommands().keySet())
              + "."
          : "There are too many arguments. Quote text that has spaces, and give the URL with --url.";
    }
    if (option.group().matches("-a|--pass.*|--auth.*")) {
      return "No option takes a password. Set MOLT_REDIS_PASSWORD, or type it when asked.";
    }
    return problem.getCommandLine().getParent() == null
        ? "Name the command first, then its options."
        : "There is no option "
            + option.group()
            + ". Put -- before a key that starts with a hyphen.";
  }
}
