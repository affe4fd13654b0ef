package dev.molt.internal.format;

import dev.molt.internal.library.KeyParts;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a record that overrides {@code equals} to what all its spellings have in common. Its
 * fields cannot be set, so each probe is a copy made by the canonical constructor.
 */
final class RecordKeys {
  private static final List<UnaryOperator<String>> FOLDS =
      List.of(
          String::strip,
          String::trim,
          RecordKeys::foldEachLetter,
          text -> text.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT),
          text -> text.toLowerCase(Locale.ROOT));

  /** Stand-ins for a component, for constructors that reject null or zero. */
  private static final List<Object> STAND_INS =
      List.of(
          "a",
          1,
          1L,
          BigDecimal.ONE,
          new UUID(0, 0),
          Instant.EPOCH,
          LocalDate.EPOCH,
          List.of(),
          Set.of(),
          Map.of(),
          Optional.empty());

  private enum Probe {
    EQUAL,
    UNEQUAL,
    REJECTED
  }

  private final Object key;
  private final Constructor<?> constructor;
  private final @Nullable Object[] components;

  private RecordKeys(Object key, Constructor<?> constructor, @Nullable Object[] components) {
    this.key = key;
    this.constructor = constructor;
    this.components = components;
  }

  static boolean overridesEquals(Object key) {
    return key instanceof Record && KeyClass.of(key.getClass()).writesEquals();
  }

  /** A component that cannot be probed is left out, since an evict may reach too much. */
  static KeyParts sharedPartsOf(Object key) throws IllegalAccessException {
    KeyClass kind = KeyClass.of(key.getClass());
    List<Field> fields = kind.openFields();
    Constructor<?> constructor = kind.constructor();
    List<KeyParts> parts = new ArrayList<>();
    if (constructor != null && !fields.isEmpty()) {
      @Nullable Object[] components = new Object[fields.size()];
      for (int i = 0; i < components.length; i++) {
        components[i] = fields.get(i).get(key);
      }
      RecordKeys copy = new RecordKeys(key, constructor, components);
      boolean copyable = copy.tryToSet(0, components[0]) == Probe.EQUAL;
      for (int i = 0; copyable && i < components.length; i++) {
        if (copy.isCompared(i, fields.get(i).getType())) {
          parts.add(KeyParts.of(fields.get(i).getName(), copy.folded(i)));
        }
      }
    }
    return new KeyParts(key.getClass().getName(), parts, true);
  }

  /** The first stand-in that the constructor accepts decides. */
  private boolean isCompared(int index, Class<?> type) {
    Object blank = Array.get(Array.newInstance(type, 1), 0);
    Probe probe = tryToSet(index, blank);
    if (probe == Probe.REJECTED) {
      for (Object standIn : standIns(blank == null ? type : blank.getClass(), components[index])) {
        probe = tryToSet(index, standIn);
        if (probe != Probe.REJECTED) {
          break;
        }
      }
    }
    return probe == Probe.UNEQUAL;
  }

  private static List<Object> standIns(Class<?> type, @Nullable Object value) {
    List<Object> standIns = new ArrayList<>(STAND_INS);
    standIns.removeIf(standIn -> !type.isInstance(standIn));
    if (type.isEnum()) {
      standIns.addAll(Arrays.asList(type.getEnumConstants()));
    } else if (value instanceof String text) {
      standIns.add(ofTheSameShape(text));
    }
    return standIns;
  }

  /** Changes the first letter or digit, to pass a constructor that checks a format. */
  private static String ofTheSameShape(String text) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      char c = chars[i];
      if (Character.isLetterOrDigit(c)) {
        char first = Character.isDigit(c) ? '1' : Character.isUpperCase(c) ? 'A' : 'a';
        chars[i] = c == first ? (char) (first + 1) : first;
        break;
      }
    }
    return new String(chars);
  }

  private @Nullable Object folded(int index) {
    for (UnaryOperator<String> fold : FOLDS) {
      Object value = components[index];
      Object folded = fold(value, fold);
      if (folded != null && !folded.equals(value)) {
        tryToSet(index, folded);
      }
    }
    return components[index];
  }

  private static @Nullable Object fold(@Nullable Object value, UnaryOperator<String> fold) {
    if (value instanceof String text) {
      return fold.apply(text);
    } else if (value instanceof Character letter) {
      return Character.toLowerCase(Character.toUpperCase(letter));
    } else if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros();
    } else if (value instanceof Optional<?> optional) {
      return optional.map(content -> fold(content, fold));
    } else if (value instanceof List<?> list) {
      return list.stream().map(element -> fold(element, fold)).toList();
    } else if (value instanceof Set<?> set) {
      return new LinkedHashSet<>(set.stream().map(element -> fold(element, fold)).toList());
    }
    return value;
  }

  /** As {@code equalsIgnoreCase} does, which unites more letters than {@code toLowerCase}. */
  private static String foldEachLetter(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    text.codePoints()
        .forEach(c -> folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c))));
    return folded.toString();
  }

  /** Changes a component of the copy, but only if the copy then still equals the key. */
  private Probe tryToSet(int index, @Nullable Object value) {
    Object before = components[index];
    components[index] = value;
    Probe probe;
    try {
      probe = key.equals(constructor.newInstance(components)) ? Probe.EQUAL : Probe.UNEQUAL;
    } catch (ReflectiveOperationException | RuntimeException e) {
      probe = Probe.REJECTED;
    }
    if (probe != Probe.EQUAL) {
      components[index] = before;
    }
    return probe;
  }
}
