package dev.molt.internal.codec;

/** What one value may take before it counts as too large. */
final class Budget {
  /** An object takes at least this much heap, however few bytes it is stored in. */
  private static final int OBJECT_BYTES = 16;

  private static final int LEAST_OBJECTS = 500_000;

  /** The value is too large. */
  static final class Exceeded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Exceeded() {
      super("The value is too large.", null, false, false);
    }
  }

  private final long mostBytes;

  Budget(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  void checkBytes(long bytes) {
    if (bytes > mostBytes) {
      throw new Exceeded();
    }
  }

  void checkObjects(long objects) {
    if (objects > Math.max(LEAST_OBJECTS, mostBytes / OBJECT_BYTES)) {
      throw new Exceeded();
    }
  }
}
