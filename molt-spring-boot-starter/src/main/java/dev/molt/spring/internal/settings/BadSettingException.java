package dev.molt.spring.internal.settings;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stops start-up. It takes no cause, because other libraries' messages may hold a password. */
public final class BadSettingException extends IllegalStateException {
  private static final long serialVersionUID = 1L;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  /** Takes whole sentences that name the property or bean, the cause and the fix. */
  public BadSettingException(String message) {
    super(printable(message));
  }

  /** Escapes control characters, so that a name cannot forge a log line. */
  public static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    String.format(Locale.ROOT, "\\u%04x", (int) found.group().charAt(0))));
  }
}
