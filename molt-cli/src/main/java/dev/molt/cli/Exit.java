package dev.molt.cli;

/** How a command ended. */
enum Exit {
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

  static Exit doneIf(boolean well) {
    return well ? DONE : ATTENTION;
  }

  int code() {
    return code;
  }
}
