package dev.molt.jdbc.internal.sql;

import java.util.List;
import java.util.Locale;

/**
 * One token of a statement. Values are kept apart from the tokens, so that none reaches a log.
 *
 * @param text as the parser gets it
 * @param name a word or a quoted name in lower case and without quotes, or else empty
 */
record Token(Kind kind, String text, String name) {
  /** Stands before the first token and after the last. */
  static final Token NONE = new Token(Kind.SYMBOL, "", "");

  enum Kind {
    WORD,
    QUOTED,
    VALUE,
    SYMBOL
  }

  static Token at(List<Token> tokens, int index) {
    return index < 0 || index >= tokens.size() ? NONE : tokens.get(index);
  }

  boolean isName() {
    return !name.isEmpty();
  }

  /** Returns the keyword or the symbol. A quoted name is neither. */
  String sign() {
    return kind == Kind.WORD ? name : kind == Kind.SYMBOL ? text : "";
  }

  boolean is(String sign) {
    return sign().equals(sign);
  }

  /** Folds a name. Two that differ only in case then count as one, which reaches more. */
  static String fold(String name) {
    char quote = name.isEmpty() ? ' ' : name.charAt(0);
    String bare =
        name.length() > 1 && (quote == '"' || quote == '`')
            ? name.substring(1, name.length() - 1).replace("" + quote + quote, "" + quote)
            : name;
    return bare.toLowerCase(Locale.ROOT);
  }
}
