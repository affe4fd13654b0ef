package dev.molt.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.molt.adapter.Printable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spells names, sizes and times for people, and names for Redis. */
public final class Text {

  private Text() {}

  /** Reads UTF-8. Bytes that are something else are shown as ASCII with escapes. */
  public static String of(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException binary) {
      StringBuilder text = new StringBuilder();
      for (byte b : bytes) {
        text.append(
            b >= ' ' && b <= '~' ? Character.toString(b) : Printable.escape(Byte.toUnsignedInt(b)));
      }
      return text.toString();
    }
  }

  /** Reads an element of a nested reply. */
  public static String ofReply(@Nullable Object element) {
    return element instanceof byte[] bytes ? of(bytes) : Objects.toString(element, "");
  }

  public static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  /** Returns the pattern for {@code SCAN} that matches just this text. */
  public static String glob(String literal) {
    return literal.replaceAll("[\\\\*?\\[\\]]", "\\\\$0");
  }

  public static String shorten(String text) {
    return text.length() <= 80 ? text : text.substring(0, 77) + "...";
  }

  /** Returns {@code 1 key} or {@code 2,000 keys}. */
  public static String count(long count, String noun) {
    return format("%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String size(long bytes) {
    if (bytes < 1 << 10) {
      return bytes + " B";
    }
    int unit = Math.min(3, (63 - Long.numberOfLeadingZeros(bytes)) / 10);
    return format("%.1f %cB", bytes / Math.pow(1024, unit), "KMG".charAt(unit - 1));
  }

  public static String millis(double millis) {
    if (millis < 1000) {
      return format(millis < 10 ? "%.1f ms" : "%.0f ms", millis);
    }
    double seconds = millis / 1000;
    if (seconds < 120) {
      return format("%.1f s", seconds);
    }
    if (seconds < 7200) {
      return format("%.0f min", seconds / 60);
    }
    return seconds < 172_800
        ? format("%.0f h", seconds / 3600)
        : format("%.0f days", seconds / 86_400);
  }

  /** Lines up rows of equal length. */
  public static List<String> table(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], Printable.of(row.get(i)).length()));
    }
    String layout =
        Arrays.stream(widths).mapToObj(width -> "%-" + (width + 2) + "s").collect(joining());
    return rows.stream()
        .map(row -> format(layout, row.stream().map(Printable::of).toArray()).stripTrailing())
        .toList();
  }

  /** Formats the same in every locale. */
  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are no dependency.
  public static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
