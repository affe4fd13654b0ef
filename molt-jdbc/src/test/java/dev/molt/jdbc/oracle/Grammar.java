package dev.molt.jdbc.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Generates SQL from {@code grammar.txt}. */
final class Grammar {
  private static final Pattern RULE = Pattern.compile("(\\w+)(?: (\\w+))? =(.*)");
  private static final Pattern CHOICE = Pattern.compile("<([^<>]*\\|[^<>]*)>");
  private static final Pattern NAME = Pattern.compile("\\$(\\w+)");
  private static final Pattern VALUE = Pattern.compile("#[itv]");

  /** Some collation takes each of these for another. */
  private static final List<String> TEXTS = List.of("a", "A", "a ", "e", "\u00e9", "it's");

  static final int IDS = 6;

  /** A text with its parameters. */
  record Sql(String text, List<Object> values) {
    PreparedStatement prepare(Connection connection) throws SQLException {
      PreparedStatement statement =
          text.startsWith("{") ? connection.prepareCall(text) : connection.prepareStatement(text);
      bind(statement);
      return statement;
    }

    void bind(PreparedStatement statement) throws SQLException {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
    }
  }

  private final Map<String, List<String>> rules = new HashMap<>();
  private final Random random;

  Grammar(char database, Random random) throws IOException {
    this.random = random;
    try (InputStream in = Grammar.class.getResourceAsStream("grammar.txt")) {
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        Matcher rule = RULE.matcher(line);
        if (rule.matches() && (rule.group(2) == null || rule.group(2).indexOf(database) >= 0)) {
          rules
              .computeIfAbsent(rule.group(1), first -> new ArrayList<>())
              .add(rule.group(3).strip());
        }
      }
    }
  }

  List<String> schema() {
    return rules.get("schema").stream().map(this::expand).filter(text -> !text.isBlank()).toList();
  }

  /** Returns a text that still has its places for values. */
  String pattern(String name) {
    return expand("$" + name);
  }

  Sql next(String name) {
    return fill(pattern(name), random.nextInt(3) > 0);
  }

  private String expand(String text) {
    String chosen =
        CHOICE
            .matcher(text)
            .replaceAll(
                choice -> Matcher.quoteReplacement(any(List.of(choice.group(1).split("\\|", -1)))));
    return NAME.matcher(chosen)
        .replaceAll(name -> Matcher.quoteReplacement(expand(any(rules.get(name.group(1))))));
  }

  Sql fill(String pattern, boolean asParameters) {
    List<Object> values = new ArrayList<>();
    String text =
        VALUE
            .matcher(pattern)
            .replaceAll(
                place -> {
                  Object value =
                      place.group().equals("#t")
                          ? any(TEXTS)
                          : place.group().equals("#i")
                              ? (Object) (1 + random.nextInt(IDS))
                              : (Object) random.nextInt(5);
                  if (asParameters) {
                    values.add(value);
                    return "?";
                  }
                  return value instanceof String word
                      ? "'" + word.replace("'", "''") + "'"
                      : value.toString();
                });
    return new Sql(text, values);
  }

  private <T> T any(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }
}
