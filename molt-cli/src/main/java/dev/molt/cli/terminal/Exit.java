package dev.molt.cli.terminal;

/** How a command ended. */
public enum Exit {
  DONE(0),
  /** Nothing matched, an entry is not known to be valid, or doctor warns. */
  ATTENTION(1),
  USAGE(2),
  UNREACHABLE(3),
  REFUSED(4),
  BUG(70);

  private final int code;

  Exit(int code) {
    this.code = code;
  }

  public static Exit doneIf(boolean well) {
    return well ? DONE : ATTENTION;
  }

  public int code() {
    return code;
  }
}
