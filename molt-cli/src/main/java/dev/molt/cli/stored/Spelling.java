package dev.molt.cli.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.cli.terminal.Text;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A stored value for people and for scripts.
 *
 * @param exact its bytes as text, with escapes
 * @param readable null if the bytes are readable as they are
 */
public record Spelling(String exact, @Nullable String readable) {
  private static final Pattern WORDS = Pattern.compile("[^\\p{C}\\uFFFD]{3,}");

  static Spelling of(byte[] bytes) {
    String exact = Text.of(bytes);
    return new Spelling(exact, JavaStream.spell(bytes).orElseGet(() -> textIn(bytes)));
  }

  /** Molt's own codec writes no field names, so only the application could say more than this. */
  private static @Nullable String textIn(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.chars()
        .noneMatch(c -> c == 0xFFFD || (Character.isISOControl(c) && !Character.isWhitespace(c)))) {
      return null;
    }
    List<String> words = WORDS.matcher(text).results().map(MatchResult::group).toList();
    return words.isEmpty() ? null : JavaStream.join("(binary, with the texts: ", words, ")");
  }
}
