package dev.molt.jdbc.internal.sql;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.Statement;

/**
 * Parses one statement within a limit on its size and on time. A statement past those counts by its
 * tables.
 */
final class Parser {
  private static final int MOST_TOKENS = 10_000;
  private static final int LONGEST_MILLIS = 1_000;

  /**
   * With these, the rows of a table are not just those that its conditions pick, or the parser's
   * precedence is in doubt.
   */
  private static final Set<String> UNSAFE =
      Words.setOf("natural xor tablesample system_time portion connect rownum _rowid");

  private Parser() {}

  static Optional<Statement> parse(List<Token> tokens) {
    if (tokens.size() > MOST_TOKENS
        || tokens.stream().anyMatch(token -> UNSAFE.contains(token.sign()))) {
      return Optional.empty();
    }
    CCJSqlParser parser =
        CCJSqlParserUtil.newParser(Text.join(tokens)).withAllowComplexParsing(false);
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    var unused =
        done.completeOnTimeout(false, LONGEST_MILLIS, TimeUnit.MILLISECONDS)
            .thenAccept(inTime -> parser.interrupted = !inTime);
    try {
      Statement statement = parser.Statement();
      return done.complete(true) ? Optional.ofNullable(statement) : Optional.empty();
    } catch (ParseException | RuntimeException | StackOverflowError unparsed) {
      done.complete(true);
      return Optional.empty();
    }
  }
}
