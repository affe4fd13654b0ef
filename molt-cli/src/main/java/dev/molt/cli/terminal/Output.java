package dev.molt.cli.terminal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.molt.adapter.Printable;
import java.io.UncheckedIOException;

/** Prints reports and failures, as text or JSON. No control character gets past it. */
public record Output(Terminal terminal, boolean json) {

  private record Problem(String error, int exitCode) {}

  public int print(Report report) {
    if (json) {
      printJson(report);
    } else {
      report.lines().forEach(line -> terminal.out().println(Printable.of(line)));
    }
    return report.exit().code();
  }

  public int print(Failure failure) {
    String message = String.valueOf(failure.getMessage());
    terminal.err().println("molt: " + Printable.of(message));
    if (json) {
      printJson(new Problem(message, failure.exit().code()));
    }
    return failure.exit().code();
  }

  private void printJson(Object value) {
    try {
      String text =
          JsonMapper.builder()
              .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
              .build()
              .writerWithDefaultPrettyPrinter()
              .writeValueAsString(value);
      terminal.out().println(text.replace("\177", "\\u007F"));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
