package dev.molt.jdbc.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * A text in tokens, with each literal and parameter replaced by the number of its <i>slot</i>.
 * Texts that differ only in their values have the same tokens.
 *
 * @param slots for each slot its literal, its {@link Parameter}, or null if the value cannot be
 *     read
 * @param certain whether the server splits the text in the same way under all its settings
 * @param plain whether the parser would understand it as the server does
 */
record Text(List<Token> tokens, List<@Nullable Object> slots, boolean certain, boolean plain) {
  private static final int LONGEST_SHOWN = 500;

  /** A parameter's index, from 0. */
  record Parameter(int index) {}

  static Text of(String sql, Dialect dialect) {
    List<Token> tokens = new ArrayList<>();
    List<@Nullable Object> slots = new ArrayList<>();
    int parameters = 0;
    boolean certain = true;
    boolean plain = true;
    for (Matcher next = dialect.token.matcher(sql); certain && next.find(); ) {
      String found = next.group();
      char before = next.start() == 0 ? ' ' : sql.charAt(next.start() - 1);
      if (next.start("skip") >= 0) {
        continue;
      }
      if (next.start("comment") >= 0) {
        // Comments nest in some databases, and MySQL runs those that start with a mark.
        certain =
            found.indexOf("/*", 2) < 0 && !found.startsWith("/*!") && !found.startsWith("/*M!");
      } else if (next.start("word") >= 0) {
        tokens.add(new Token(Token.Kind.WORD, found, Token.fold(found)));
      } else if (next.start("quoted") >= 0) {
        // Without ANSI_QUOTES, MySQL takes this for a string.
        boolean mayBeString = dialect == Dialect.MYSQL && found.charAt(0) == '"';
        certain = !mayBeString || !found.contains("\\\"");
        plain &= !mayBeString;
        tokens.add(new Token(Token.Kind.QUOTED, found, Token.fold(found)));
      } else if (next.start("symbol") >= 0 && !found.equals("?")) {
        certain = !List.of("'", "\"", "`", "/*").contains(found);
        plain &= dialect != Dialect.MYSQL || !found.contains("||");
        tokens.add(new Token(Token.Kind.SYMBOL, found.equals("??") ? "&&" : found, ""));
      } else {
        boolean number = next.start("number") >= 0;
        // A value beside a value is one joined string, or a parameter with a number.
        plain &= Token.at(tokens, tokens.size() - 1).kind() != Token.Kind.VALUE;
        certain =
            next.start("text") < 0
                || dialect == Dialect.H2
                || !found.contains("\\'")
                || isEscapeCharacter(found, tokens);
        String slot = Integer.toString(slots.size());
        if (found.equals("?")) {
          slots.add(new Parameter(parameters++));
          tokens.add(new Token(Token.Kind.VALUE, '?' + slot, ""));
        } else {
          boolean readable =
              next.start("opaque") < 0 && !Character.isLetterOrDigit(before) && before != '&';
          slots.add(readable ? literal(found, number) : null);
          tokens.add(new Token(Token.Kind.VALUE, number ? slot : "'" + slot + "'", ""));
        }
      }
    }
    return new Text(tokens, slots, certain, plain);
  }

  /**
   * Spring Data writes {@code like ? escape '\'}. A server that took the backslash for an escape
   * would reject the statement, since only one character may stand there.
   */
  private static boolean isEscapeCharacter(String found, List<Token> before) {
    return Token.at(before, before.size() - 1).is("escape")
        && Token.at(before, before.size() - 2).kind() == Token.Kind.VALUE
        && (found.equals("'\\'") || found.equals("'\\\\'"));
  }

  private static @Nullable Object literal(String found, boolean number) {
    if (number) {
      return found.matches("\\d{1,18}") ? Long.valueOf(found) : null;
    }
    return found.contains("\\")
        ? null
        : found.substring(1, found.length() - 1).replace("\'\'", "'");
  }

  /** Returns the tokens of each statement. */
  List<List<Token>> statements() {
    List<List<Token>> all = new ArrayList<>();
    int from = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      if (i == tokens.size() || tokens.get(i).is(";")) {
        if (i > from) {
          all.add(tokens.subList(from, i));
        }
        from = i + 1;
      }
    }
    return all;
  }

  static String join(List<Token> tokens) {
    return join(tokens, Token::text);
  }

  /**
   * Returns the start of the text with no value in it. A word that starts with a digit may be a
   * number.
   */
  String masked() {
    String all =
        join(
            tokens.subList(0, Math.min(tokens.size(), LONGEST_SHOWN)),
            token ->
                token.kind() == Token.Kind.VALUE
                        || Character.isDigit(token.text().charAt(0))
                        || (!plain && token.text().startsWith("\""))
                    ? "?"
                    : token.text());
    return all.length() > LONGEST_SHOWN || !certain
        ? all.substring(0, Math.min(all.length(), LONGEST_SHOWN)) + " ..."
        : all;
  }

  private static String join(List<Token> tokens, Function<Token, String> spelling) {
    StringBuilder text = new StringBuilder();
    Token last = Token.NONE;
    for (Token token : tokens) {
      boolean tight =
          token.is(".")
              || token.is(",")
              || token.is(")")
              || last.is(".")
              || last.is("(")
              || (last.is("-") && token.text().startsWith(">"));
      text.append(tight || text.isEmpty() ? "" : " ").append(spelling.apply(token));
      last = token;
    }
    return text.toString();
  }
}
