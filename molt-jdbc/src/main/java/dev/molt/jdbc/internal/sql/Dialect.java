package dev.molt.jdbc.internal.sql;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A database that Molt can watch: how its text splits into tokens, and how to read its catalogue.
 */
public enum Dialect {
  POSTGRESQL("--[^\\n\\r]*+", "\\$(?<tag>[\\p{L}_][\\p{L}\\d_]*+|)\\$.*?\\$\\k<tag>\\$"),
  MYSQL("(?:--(?=\\s|$)|#)[^\\n]*+", "(?!)"),
  H2("(?:--|//)[^\\n\\r]*+", "\\$\\$.*?\\$\\$");

  /** Its named groups are the kinds of token. */
  final Pattern token;

  Dialect(String lineComment, String dollarQuoted) {
    token =
        Pattern.compile(
            "(?<skip>\\s++|"
                + lineComment
                + ")|(?<comment>/\\*.*?\\*/)|(?<text>'(?:[^']++|'')*+')|(?<opaque>"
                + dollarQuoted
                + ")|(?<quoted>\"(?:[^\"]++|\"\")*+\"|`(?:[^`]++|``)*+`)"
                + "|(?<number>\\d++(?:\\.\\d*+)?+(?![\\w$]))"
                + "|(?<word>[\\w$\\x{80}-\\x{10FFFF}]++)"
                + "|(?<symbol>\\?\\?|/\\*|[<>=!~^&|:@#%+*]++|.)",
            Pattern.DOTALL);
  }

  /** Takes the product name of the JDBC metadata. */
  public static Optional<Dialect> of(String product) {
    return switch (product) {
      case "PostgreSQL" -> Optional.of(POSTGRESQL);
      case "MySQL", "MariaDB" -> Optional.of(MYSQL);
      case "H2" -> Optional.of(H2);
      default -> Optional.empty();
    };
  }
}
