package dev.molt.drills;

import java.util.ArrayList;
import java.util.List;

/** A table that reads well in a terminal and can be pasted into Markdown. */
final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();

  /** Adds a row. The first is the heading, and all have as many cells as it has. */
  void add(List<String> row) {
    rows.add(row);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    StringBuilder rule = new StringBuilder();
    for (int line = 0; line < rows.size(); line++) {
      for (int column = 0; column < rows.get(0).size(); column++) {
        String cell = rows.get(line).get(column);
        String padding = " ".repeat(width(column) - cell.length());
        text.append("| ").append(column == 0 ? cell + padding : padding + cell).append(' ');
        rule.append('|').append("-".repeat(width(column) + 1)).append(column == 0 ? '-' : ':');
      }
      text.append("|\n").append(line == 0 ? rule + "|\n" : "");
    }
    return text.toString();
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
  }
}
