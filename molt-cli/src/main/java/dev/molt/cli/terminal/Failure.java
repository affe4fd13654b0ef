package dev.molt.cli.terminal;

/** Ends a command with a message for its user. */
public class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Exit exit;

  public Failure(Exit exit, String message) {
    super(message);
    this.exit = exit;
  }

  public static Failure usage(String message) {
    return new Failure(Exit.USAGE, message);
  }

  public Exit exit() {
    return exit;
  }
}
