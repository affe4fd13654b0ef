package dev.molt.drills;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.web.util.HtmlUtils.htmlEscape;

import dev.molt.drills.Outcome.Subject;
import java.io.IOException;
import java.util.List;
import org.springframework.core.io.ClassPathResource;

/** The results as one HTML page that needs no script and loads nothing. */
final class HtmlReport {
  private final Results results;
  private final StringBuilder html = new StringBuilder();

  private HtmlReport(Results results) {
    this.results = results;
  }

  static String render(Results results, String setting) throws IOException {
    HtmlReport report = new HtmlReport(results);
    report.summary();
    results.subjects().forEach(report::section);
    return new ClassPathResource("report.html", HtmlReport.class)
        .getContentAsString(UTF_8)
        .replace("{{setting}}", htmlEscape(setting))
        .replace("{{results}}", report.html);
  }

  private void summary() {
    List<Contender> contenders =
        results.subjects().stream()
            .flatMap(subject -> results.of(subject).stream())
            .map(Outcome::contender)
            .distinct()
            .sorted()
            .toList();
    html.append("<table><tr><th>Drill</th>");
    contenders.forEach(contender -> element("th", "", contender.label()));
    html.append("</tr>\n");
    for (Subject subject : results.subjects()) {
      html.append("<tr><td><a href='#").append(anchor(subject)).append("'>");
      html.append(htmlEscape(subject.heading())).append("</a></td>");
      for (Contender contender : contenders) {
        results.of(subject).stream()
            .filter(outcome -> outcome.contender() == contender)
            .findFirst()
            .ifPresentOrElse(this::verdict, () -> element("td", "", ""));
      }
      html.append("</tr>\n");
    }
    html.append("</table>\n");
  }

  private void section(Subject subject) {
    List<Outcome> outcomes = results.of(subject);
    html.append("<section id='").append(anchor(subject)).append("'>");
    element("h2", "", subject.heading());
    element("p", "", subject.method());
    html.append("<table><tr><th></th><th>Target</th>");
    outcomes.forEach(outcome -> element("th", "", outcome.contender().label()));
    html.append("</tr>\n");
    results.targets(subject).forEach((name, target) -> figureRow(name, target, outcomes));
    html.append("<tr><td>Result</td><td></td>");
    outcomes.forEach(this::verdict);
    html.append("</tr></table>\n");
    outcomes.forEach(outcome -> outcome.doubt().ifPresent(text -> element("p", "fail", text)));
    charts(outcomes);
    html.append("</section>\n");
  }

  private void figureRow(String name, String target, List<Outcome> outcomes) {
    html.append("<tr>");
    element("td", "", name);
    element("td", "target", target);
    for (Outcome outcome : outcomes) {
      Figure figure = outcome.figure(name).orElseThrow();
      element("td", figure.passes() ? "" : "fail", figure.text());
    }
    html.append("</tr>\n");
  }

  private void charts(List<Outcome> outcomes) {
    html.append("<div class='row'>");
    outcomes.forEach(
        it -> element("h3", it.contender().isMolt() ? "molt" : "peer", it.contender().label()));
    html.append("</div>\n");
    for (Measure measure : Measure.values()) {
      Chart chart = new Chart(measure, outcomes.stream().map(Outcome::recording).toList());
      element("h4", "", measure.label());
      html.append("<div class='row'>");
      outcomes.forEach(outcome -> html.append(chart.draw(outcome)));
      html.append("</div>\n");
    }
  }

  private void verdict(Outcome outcome) {
    boolean judged = !outcome.verdict().equals("-");
    element("td", !judged ? "" : outcome.passes() ? "pass" : "fail", outcome.verdict());
  }

  private String anchor(Subject subject) {
    return "section-" + (results.subjects().indexOf(subject) + 1);
  }

  private void element(String tag, String style, String text) {
    html.append('<').append(tag).append(style.isEmpty() ? "" : " class='" + style + "'");
    html.append('>').append(htmlEscape(text)).append("</").append(tag).append('>');
  }
}
