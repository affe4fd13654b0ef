package dev.molt.drills;

import dev.molt.drills.Outcome.Subject;
import java.util.ArrayList;
import java.util.List;

/** The results as tables for a terminal. */
final class TextReport {
  private TextReport() {}

  static String render(Results results) {
    StringBuilder text = new StringBuilder();
    for (Subject subject : results.subjects()) {
      text.append('\n').append(subject.heading()).append("\n\n").append(table(results, subject));
      results
          .of(subject)
          .forEach(it -> it.doubt().ifPresent(doubt -> text.append(doubt).append('\n')));
    }
    return text.toString();
  }

  private static TextTable table(Results results, Subject subject) {
    List<Outcome> outcomes = results.of(subject);
    TextTable table = new TextTable();
    table.add(row("", "Target", outcomes.stream().map(it -> it.contender().label()).toList()));
    results
        .targets(subject)
        .forEach(
            (name, target) ->
                table.add(row(name, target, outcomes.stream().map(it -> cell(it, name)).toList())));
    table.add(row("Result", "", outcomes.stream().map(Outcome::verdict).toList()));
    return table;
  }

  private static String cell(Outcome outcome, String name) {
    return outcome.figure(name).map(it -> (it.passes() ? "" : "(!) ") + it.text()).orElse("");
  }

  private static List<String> row(String name, String target, List<String> cells) {
    List<String> row = new ArrayList<>(List.of(name, target));
    row.addAll(cells);
    return row;
  }
}
