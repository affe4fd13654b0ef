package dev.molt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.molt.Molt;
import dev.molt.MoltBuilder;
import dev.molt.cli.terminal.Terminal;
import dev.molt.spi.RedisEndpoint;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the command in this JVM, with its own variables and output. */
final class Shell {
  private final Map<String, String> variables = new HashMap<>();
  private final List<String> questions = new ArrayList<>();
  private String typed;

  record Result(int exit, String out, String err) {
    JsonNode json() {
      try {
        return new JsonMapper().readTree(out);
      } catch (JsonProcessingException e) {
        throw new AssertionError("Not JSON: " + this, e);
      }
    }

    Result expect(int code, String... texts) {
      assertThat(exit).as("%s", this).isEqualTo(code);
      for (String text : texts) {
        assertThat((out + err).replaceAll("\\s+", " ")).contains(text);
      }
      return this;
    }
  }

  static Shell at(String url) {
    return new Shell().with("MOLT_REDIS_URL", url);
  }

  /** Returns the application whose caches the command looks at. */
  static MoltBuilder application(String service, RedisEndpoint endpoint) {
    return Molt.builder(service)
        .redis(endpoint)
        .readTimeout(Duration.ofSeconds(5))
        .writeTimeout(Duration.ofSeconds(10));
  }

  static MoltBuilder application(String service, String url) {
    return application(service, RedisEndpoint.parse(url));
  }

  Shell with(String variable, String value) {
    variables.put(variable, value);
    return this;
  }

  /** Puts a person at the terminal, who answers every prompt with this. */
  Shell typing(String answer) {
    typed = answer;
    return this;
  }

  List<String> questions() {
    return questions;
  }

  Result molt(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new PrintWriter(out),
            new PrintWriter(err),
            variables,
            typed != null,
            question -> {
              questions.add(question);
              return Optional.ofNullable(typed);
            });
    return new Result(Main.run(terminal, arguments), out.toString(), err.toString());
  }
}
