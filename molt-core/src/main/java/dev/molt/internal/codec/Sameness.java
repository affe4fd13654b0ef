package dev.molt.internal.codec;

/**
 * Compares two values by content, for the staleness audit. It ignores {@code equals}, which in an
 * entity sees only the id, and counts what it cannot look at without running SQL as the same.
 *
 * <pre>{@code
 * Sameness.same(new int[] {1}, new int[] {1});                   // true
 * Sameness.same(List.of("a"), new ArrayList<>(List.of("a")));    // true
 * }</pre>
 */
public final class Sameness {
  private Sameness() {}

  /** Returns false only if the two hold different data. */
  public static boolean same(Object a, Object b) {
    try {
      return new Comparison().same(a, b);
    } catch (StackOverflowError e) {
      return true; // Too deep to tell, and the audit must raise no false alarm.
    }
  }
}
