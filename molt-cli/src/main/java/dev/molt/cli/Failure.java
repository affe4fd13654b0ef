package dev.molt.cli;

/** Ends a command with a message for its user. */
class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Exit exit;

  Failure(Exit exit, String message) {
    super(message);
    this.exit = exit;
  }

  static Failure usage(String message) {
    return new Failure(Exit.USAGE, message);
  }

  Exit exit() {
    return exit;
  }
}
