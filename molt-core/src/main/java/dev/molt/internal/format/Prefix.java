package dev.molt.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The start that a cache's plain keys share, which names their generation token.
 *
 * <p>Deleting {@code role:*} also deletes the keys of a cache with the prefix {@code role:7:}. So
 * an entry depends on the token of its own prefix, and on that of each shorter one that ends in the
 * same separator.
 *
 * @param text the bytes, one to a character; empty for keys that have no usable prefix
 */
public record Prefix(String text) {
  /** Stands for every pattern that is not a prefix with a separator at its end, and a star. */
  public static final Prefix NONE = new Prefix("");

  private static final int MOST_TOKENS = 16;

  /** What Redis remembers of a prefix. */
  public enum Note {
    /** A clear has replaced its tokens, and no sweep has deleted its plain keys since. */
    UNSWEPT('c'),
    /** A sweep has followed its last clear. */
    SWEPT('w'),
    /** Molt has stored values under it. */
    FILLED('u'),
    /** Some of those never expire. */
    LASTING('f'),
    /** Another client has stored values under it. */
    SHARED('o'),
    /** A clear has left values that never expire, and no sweep has freed them since. */
    UNTIDY('d');

    private final char kind;

    Note(char kind) {
      this.kind = kind;
    }
  }

  /** Returns the prefix of a pattern such as {@code products::*}. */
  public static Prefix ofPattern(byte[] pattern) {
    int end = pattern.length - 1;
    if (end < 1 || pattern[end] != '*' || !isSeparator(pattern[end - 1])) {
      return NONE;
    }
    return new Prefix(new String(pattern, 0, end, ISO_8859_1));
  }

  private static boolean isSeparator(byte last) {
    return last >= ' ' && !Character.isLetterOrDigit(last);
  }

  /** Returns the prefix whose generation token this is, if it has a usable one. */
  public static Optional<Prefix> ofToken(Name token) {
    String tail = token.tail();
    if (!token.head().equals(Namespace.IN_PLACE.head()) || !tail.matches("t:[^:*]+::")) {
      return Optional.empty();
    }
    return Optional.of(
        new Prefix(URLDecoder.decode(tail.substring(2, tail.length() - 2), ISO_8859_1)));
  }

  public boolean isUsable() {
    return !text.isEmpty();
  }

  public boolean starts(byte[] key) {
    boolean starts = key.length >= text.length();
    for (int i = 0; starts && i < text.length(); i++) {
      starts = key[i] == (byte) text.charAt(i);
    }
    return starts;
  }

  /** Returns the start that this prefix has in common with another. */
  public Prefix sharedWith(Prefix other) {
    int differs = Arrays.mismatch(text.toCharArray(), other.text.toCharArray());
    return differs < 0 ? this : new Prefix(text.substring(0, differs));
  }

  /** Returns the pattern of exactly the keys that start so. */
  public byte[] pattern() {
    return (text.replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + '*').getBytes(ISO_8859_1);
  }

  public Name token() {
    return Namespace.IN_PLACE.generation(isUsable() ? escaped() : "*");
  }

  /** Returns the key of a note. All notes are in one slot. */
  public String note(Note note) {
    return new Name(Namespace.IN_PLACE.head(), note.kind + ":" + escaped()).in(0);
  }

  private String escaped() {
    return URLEncoder.encode(text, ISO_8859_1).replace("*", "%2A");
  }

  /** Returns this prefix, then the shorter ones whose clears reach it. */
  public List<Prefix> lineage() {
    List<Prefix> lineage = new ArrayList<>(List.of(this));
    for (int end = 1; end < text.length() && lineage.size() < MOST_TOKENS; end++) {
      if (text.charAt(end - 1) == separator() && text.charAt(end) != separator()) {
        lineage.add(new Prefix(text.substring(0, end)));
      }
    }
    return lineage;
  }

  /**
   * Returns the other prefix that a clear of this one reaches: {@code user::} for {@code user:}.
   * Its lineage leaves this one out, so that the usual prefix costs one token.
   */
  public Optional<Prefix> doubled() {
    return !isUsable() || text.endsWith("" + separator() + separator())
        ? Optional.empty()
        : Optional.of(new Prefix(text + separator()));
  }

  private char separator() {
    return text.charAt(text.length() - 1);
  }
}
