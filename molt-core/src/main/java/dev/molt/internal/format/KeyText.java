package dev.molt.internal.format;

import dev.molt.internal.library.KeyParts;
import dev.molt.internal.library.Library;
import dev.molt.spi.UncacheableException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives each key a text that names its entry and is the same in every JVM, and a fingerprint that
 * tells apart the keys that share a name.
 *
 * <pre>{@code
 * KeyText text = new KeyText(Map.of());
 * text.of(42L);                 // 42
 * text.of(List.of("a,b", "c")); // [a\,b,c]
 * text.of(new Sku("x", 1));     // [com.acme.Sku|x,1]
 * }</pre>
 *
 * <p>A scalar is its own text. Everything else is {@code [parts]} or {@code [label|parts]}. A
 * scalar has a backslash before whatever could be read as that structure, so a text parses in one
 * way only.
 */
public final class KeyText {
  static final int MAX_DEPTH = 64;
  static final int MAX_LENGTH = 1 << 22;

  /** Unlike other refusals it has no fallback, as {@code toString} would be as long. */
  private static final class TooLong extends Exception {
    private static final long serialVersionUID = 1;
  }

  private final Map<Class<?>, Function<Object, Object>> converters;
  private final Map<Class<?>, Optional<Function<Object, Object>>> nearestConverters =
      new ConcurrentHashMap<>();
  private final Identities identities = new Identities();

  /** Takes functions that turn keys of a class, or of its subclasses, into simpler keys. */
  public KeyText(Map<Class<?>, Function<Object, Object>> converters) {
    this.converters = Map.copyOf(converters);
  }

  /**
   * Returns the key's text: never empty, valid Unicode and free of control characters.
   *
   * @throws UncacheableException if the key has no stable value
   */
  public String of(Object key) {
    if (converters.isEmpty() && (key instanceof Long || key instanceof Integer)) {
      return key.toString();
    }
    try {
      return text(key, 0, false, true);
    } catch (TooLong e) {
      throw unstable(key.getClass(), "its text is over " + MAX_LENGTH + " characters long");
    } catch (UncacheableException e) {
      throw e;
    } catch (ReflectiveOperationException | RuntimeException | StackOverflowError e) {
      throw unstable(key.getClass(), "reading it threw " + e.getClass().getName());
    }
  }

  /**
   * Returns what an entry must carry for a read with this key to hit it. Never throws: a key that
   * cannot be read gets a fingerprint that matches nothing.
   */
  public Fingerprint fingerprint(Object key) {
    try {
      Object simple = isPlainScalar(key) ? key : simplified(key);
      return simple != null && ScalarKeys.includes(simple.getClass())
          ? Fingerprint.SCALAR
          : KeyDescription.fingerprint(simple, this, identities);
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      return KeyDescription.unmatched(identities);
    }
  }

  /**
   * For a key that is or contains a record that overrides {@code equals}, returns a text that all
   * its equal spellings share. Unequal keys may share it too. It is empty for all other keys, and
   * never throws.
   */
  public Optional<String> sharedText(Object key) {
    if (isPlainScalar(key)) {
      return Optional.empty();
    }
    Object record = null;
    try {
      record = new RecordSearch(this).find(simplified(key), 0);
      return record == null ? Optional.empty() : Optional.of(text(key, 0, true, true));
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      // One text for the whole class reaches too much, which an invalidation may.
      return Optional.ofNullable(record)
          .map(r -> "[" + escape(r.getClass().getName(), true) + "|]");
    }
  }

  private boolean isPlainScalar(Object key) {
    return converters.isEmpty() && ScalarKeys.includes(key.getClass());
  }

  /** Returns the key that stands for this one: a proxy's entity, or a converter's result. */
  @Nullable Object simplified(@Nullable Object key) {
    return key == null ? null : convert(key instanceof String ? key : Library.of(key).unwrap(key));
  }

  static UncacheableException unstable(Class<?> type, String cause) {
    return new UncacheableException(
        "A key of type "
            + type.getTypeName()
            + " has no stable value: "
            + cause
            + ". Make it a record, register a key converter for it, or use one of its properties"
            + " as the key (key = \"...\" on the annotation).");
  }

  /**
   * Builds the text of a key or of one of its parts.
   *
   * @param shared whether to build the text for {@link #sharedText}
   * @param outermost whether no enclosing object could fall back to its {@code toString}. Only the
   *     outermost does, so that a cycle is given up once and not at every level.
   */
  private String text(@Nullable Object given, int depth, boolean shared, boolean outermost)
      throws ReflectiveOperationException, TooLong {
    Object key = simplified(given);
    if (key == null) {
      return "\\0";
    }
    String scalar = ScalarKeys.text(key);
    if (scalar != null) {
      return escape(scalar, depth > 0);
    }
    if (depth == MAX_DEPTH) {
      throw unstable(key.getClass(), "it contains itself or is over " + MAX_DEPTH + " levels deep");
    }
    KeyParts known =
        shared && RecordKeys.overridesEquals(key)
            ? RecordKeys.sharedPartsOf(key)
            : knownPartsOf(key);
    if (known != null) {
      return join(known, depth, shared, outermost);
    }
    KeyParts parts = ObjectKeys.partsOf(key);
    if (!outermost || !KeyClass.of(key.getClass()).writesToString()) {
      return join(parts, depth, shared, outermost);
    }
    try {
      return join(parts, depth, shared, false);
    } catch (UncacheableException e) {
      // A part has no text, but the key prints a value, and its fingerprint keeps it exact.
      KeyParts printed = ObjectKeys.printed(key.getClass(), key.toString());
      return join(shared ? KeyParts.of(printed.label()) : printed, depth, shared, false);
    }
  }

  private String join(KeyParts parts, int depth, boolean shared, boolean outermost)
      throws ReflectiveOperationException, TooLong {
    List<String> texts = new ArrayList<>();
    long length = 0;
    for (Object part : parts.values()) {
      String text = text(part, depth + 1, shared, outermost);
      length += text.length() + 1;
      if (length > MAX_LENGTH) {
        throw new TooLong();
      }
      texts.add(text);
    }
    if (!parts.ordered()) {
      texts.sort(null);
    }
    String opening = parts.label().isEmpty() ? "[" : "[" + escape(parts.label(), true) + "|";
    return opening + String.join(",", texts) + "]";
  }

  /** Returns null for the types that only {@link ObjectKeys} can take apart. */
  static @Nullable KeyParts knownPartsOf(Object key) {
    if (key instanceof Set<?> set) {
      return new KeyParts("set", set, false);
    }
    if (key instanceof Collection<?> collection) {
      return new KeyParts("", collection, true);
    }
    if (key instanceof Map<?, ?> map) {
      List<KeyParts> entries = new ArrayList<>();
      map.forEach((name, value) -> entries.add(KeyParts.of("", name, value)));
      return new KeyParts("map", entries, false);
    }
    if (key instanceof KeyParts parts) {
      return parts;
    }
    if (key instanceof byte[] bytes) {
      return KeyParts.of("bytes", HexFormat.of().formatHex(bytes));
    }
    if (key.getClass().isArray()) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (int i = 0; i < Array.getLength(key); i++) {
        elements.add(Array.get(key, i));
      }
      return new KeyParts("", elements, true);
    }
    if (key instanceof Enum<?> constant) {
      return KeyParts.of(constant.getDeclaringClass().getName(), constant.name());
    }
    KeyParts ofLibrary = Library.of(key).keyPartsOf(key);
    return ofLibrary != null ? ofLibrary : JdkKeys.partsOf(key);
  }

  private @Nullable Object convert(Object key) {
    if (converters.isEmpty() || key instanceof KeyParts) {
      return key;
    }
    Optional<Function<Object, Object>> converter =
        nearestConverters.computeIfAbsent(key.getClass(), this::nearestConverter);
    return converter.isPresent() ? converter.get().apply(key) : key;
  }

  /** The most specific type wins, then the first by name, so that every instance picks the same. */
  private Optional<Function<Object, Object>> nearestConverter(Class<?> type) {
    List<Class<?>> fitting =
        converters.keySet().stream().filter(c -> c.isAssignableFrom(type)).toList();
    return fitting.stream()
        .filter(c -> fitting.stream().noneMatch(other -> other != c && c.isAssignableFrom(other)))
        .min(Comparator.comparing(Class::getName))
        .map(converters::get);
  }

  private static String escape(String text, boolean nested) {
    if (text.isEmpty()) {
      return "\\e";
    }
    StringBuilder escaped = null;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      boolean structural =
          c == '\\' || (nested ? c == '[' || c == ']' || c == ',' || c == '|' : i == 0 && c == '[');
      boolean unprintable = (c < ' ' || c > '~') && isUnprintable(c);
      if (escaped == null && (structural || unprintable)) {
        escaped = new StringBuilder(text.length() + 8).append(text, 0, i);
      }
      if (escaped != null && unprintable) {
        escaped.append("\\u").append(HexFormat.of().toHexDigits((char) c));
      } else if (escaped != null) {
        escaped.append(structural ? "\\" : "").appendCodePoint(c);
      }
      i += Character.charCount(c);
    }
    return escaped == null ? text : escaped.toString();
  }

  /** Fixed ranges, as Unicode's categories change between Java versions. */
  private static boolean isUnprintable(int c) {
    return Character.isISOControl(c)
        || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)
        || (c >= 0x2028 && c <= 0x202e) // line separators and overrides of the writing direction
        || (c >= 0x2066 && c <= 0x2069);
  }
}
