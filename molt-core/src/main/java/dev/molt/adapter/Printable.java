package dev.molt.adapter;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps text from elsewhere from forging a log line or steering a terminal. */
public final class Printable {
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private Printable() {}

  /** Escapes what a terminal would obey or hide. */
  public static String of(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().codePointAt(0))));
  }

  /** Returns the escape of one character, such as {@code \x1b}. */
  public static String escape(int codePoint) {
    return String.format(Locale.ROOT, codePoint <= 0xFF ? "\\x%02x" : "\\u%04x", codePoint);
  }
}
