package dev.molt.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a command has of the world outside Redis.
 *
 * @param interactive whether a person is watching
 * @param prompt asks for a secret without showing it; empty if nobody can answer
 */
public record Terminal(
    PrintWriter out,
    PrintWriter err,
    Map<String, String> variables,
    boolean interactive,
    Function<String, Optional<String>> prompt) {

  @SuppressWarnings("SystemConsoleNull") // It is null before Java 22, and again from 25.
  public static Terminal system() {
    Console console = System.console();
    return new Terminal(
        new PrintWriter(System.out, true, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        System.getenv(),
        console != null,
        question ->
            Optional.ofNullable(console).map(c -> c.readPassword("%s", question)).map(String::new));
  }

  /** Returns an environment variable, unless it is blank. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
  }

  /** Returns an option's value, or else the variable that stands in for it. */
  public Optional<String> setting(@Nullable String option, String variable) {
    return Optional.ofNullable(option)
        .or(() -> variable(variable))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  /** Returns who runs the command, for the applications' logs. */
  public String user() {
    return variable("USER").or(() -> variable("USERNAME")).orElse("an operator");
  }

  /** Returns the service's {@code key-secret}. */
  public @Nullable String keySecret() {
    return variable("MOLT_KEY_SECRET").map(String::strip).orElse(null);
  }

  @Override
  public String toString() {
    return "the terminal";
  }
}
