package dev.molt.benchmarks;

/** A table of figures, each beside its target and the verdict. */
final class Results {
  private final Table table = new Table("Measure", "Figure", "Spread", "Target", "Result");
  private boolean empty = true;

  /** The unit follows each number, as in {@code "x"} or {@code " ms"}. */
  void add(String measure, Spread figure, String unit, Target target, boolean valid) {
    empty = false;
    table.row(
        measure,
        Text.number(figure.median()) + unit,
        figure.range(),
        target.equals(Target.NONE) ? "" : target.text() + unit,
        target.verdict(figure, valid));
  }

  /** Adds the ratio of two throughputs. */
  void ratio(String measure, Series over, Series under, Target target) {
    add(measure, over.over(under), "x", target, over.valid() && under.valid());
  }

  boolean isEmpty() {
    return empty;
  }

  @Override
  public String toString() {
    return table.toString();
  }
}
