package dev.molt.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One line of a board, which is a small text in Redis that all instances of a service read.
 *
 * @param id a new line replaces the one with its id. Like the text, it has no white space.
 */
public record BoardLine(long untilMillis, String id, String text) {
  private static final Pattern FORM = Pattern.compile("(?m)^(\\d{1,15}) (\\S+) (\\S+)$");

  /** Returns the lines that have not expired. */
  public static List<BoardLine> parseAll(byte @Nullable [] board) {
    long now = System.currentTimeMillis();
    return board == null
        ? List.of()
        : FORM.matcher(new String(board, UTF_8))
            .results()
            .map(
                parts ->
                    new BoardLine(Long.parseLong(parts.group(1)), parts.group(2), parts.group(3)))
            .filter(line -> line.untilMillis > now)
            .toList();
  }
}
