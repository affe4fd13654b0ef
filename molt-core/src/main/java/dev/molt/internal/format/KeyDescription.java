package dev.molt.internal.format;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.KeyParts;
import dev.molt.internal.library.Library;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Describes one key exactly, and hashes the description into its fingerprint.
 *
 * <p>A key's text leaves out whatever {@code equals} ignores, so that an evict reaches every equal
 * key. The description adds what could still change the answer: how the key prints, the order of an
 * ordered set, and the fields for which no {@code equals} speaks. Every string in it follows its
 * length and every composite is bracketed, so it parses in one way only.
 *
 * <p>A field may lead to a service and from there to the whole application. So an object in such a
 * field is described within a budget, and by its identity if that runs out.
 */
final class KeyDescription {
  private static final int MAX_DEPTH = 128;
  private static final int MAX_LENGTH = 1 << 24;
  private static final int MAX_STEPS = 1 << 23;

  /** In steps. A value takes one, so this is about 1,000 scalars or 60 objects. */
  private static final int BUDGET = 1024;

  private static final int STEPS_PER_OBJECT = 16;
  private static final long NO_BUDGET = Long.MAX_VALUE;

  /** How a value was reached. */
  private enum Place {
    /** It is the key, or one of its elements or components. */
    KEY,
    /** It is in a field that {@code equals} looks at. */
    COMPARED,
    /** It is in another field, so it may be a mere helper. */
    HELD
  }

  private static final class TooLarge extends Exception {
    private static final long serialVersionUID = 1;

    TooLarge() {
      super(null, null, false, false);
    }
  }

  private final KeyText keys;
  private final Identities identities;
  private final StringBuilder out = new StringBuilder(128);
  private final List<Object> path = new ArrayList<>();
  private boolean beyondText;
  private long steps;
  private long budgetEnd = NO_BUDGET;

  private KeyDescription(KeyText keys, Identities identities) {
    this.keys = keys;
    this.identities = identities;
  }

  /** Takes a key to which the converters have been applied. */
  static Fingerprint fingerprint(@Nullable Object key, KeyText keys, Identities identities)
      throws ReflectiveOperationException {
    KeyDescription description = new KeyDescription(keys, identities);
    try {
      description.converted(key, Place.KEY);
    } catch (TooLarge e) {
      return unmatched(identities);
    }
    return Fingerprint.composite(hash(description.out.toString()), description.beyondText);
  }

  /** Returns a fingerprint that no other call returns. */
  static Fingerprint unmatched(Identities identities) {
    return Fingerprint.composite(hash(identities.unusedName()), true);
  }

  private void value(@Nullable Object given, Place place)
      throws ReflectiveOperationException, TooLarge {
    // Describing a key must not query the database for an association that nothing has used.
    KeyParts unloaded =
        given != null && place == Place.HELD ? Library.of(given).unloaded(given) : null;
    converted(unloaded != null ? unloaded : keys.simplified(given), place);
  }

  private void converted(@Nullable Object value, Place place)
      throws ReflectiveOperationException, TooLarge {
    spend(1);
    if (value == null) {
      out.append('0');
      return;
    }
    String scalar = ScalarKeys.text(value);
    if (scalar != null) {
      write('s', scalar);
      return;
    }
    int ancestor = placeOnPath(value);
    if (ancestor >= 0) {
      beyondText = true;
      write('^', Integer.toString(path.size() - ancestor));
      return;
    }
    if (path.size() == MAX_DEPTH) {
      throw new TooLarge();
    }
    path.add(value);
    try {
      out.append('[');
      composite(value, place);
      out.append(']');
    } finally {
      path.remove(path.size() - 1);
    }
  }

  private void composite(Object value, Place place) throws ReflectiveOperationException, TooLarge {
    Class<?> type = value.getClass();
    KeyParts parts = KeyText.knownPartsOf(value);
    if (parts != null) {
      boolean keepsOrder =
          (value instanceof Set || value instanceof Map)
              && parts.values().size() > 1
              && !JdkKeys.hasUnspecifiedOrder(type);
      beyondText |= keepsOrder;
      parts(keepsOrder ? new KeyParts(parts.label(), parts.values(), true) : parts, place);
      if (!(value instanceof KeyParts
          || value instanceof Enum
          || type.isArray()
          || BuiltInTypes.isOnlyItsParts(value))) {
        additionsOfSubclass(value, KeyClass.of(type));
      }
      return;
    }
    KeyClass kind = KeyClass.of(type);
    KeyParts helper = JdkKeys.helperPartsOf(value);
    if (helper != null) {
      beyondText = true;
      parts(helper, Place.HELD);
    } else if (Proxy.isProxyClass(type) || (type.isHidden() && kind.fields() == null)) {
      identity(value, kind);
    } else if (kind.jdk() && !type.isHidden()) {
      jdkObject(value, kind, place);
    } else if (type.isRecord() && kind.fields() != null) {
      components(value, kind, place);
    } else if (budgetEnd == NO_BUDGET
        && (place == Place.HELD || (place == Place.COMPARED && !kind.hasEquals()))) {
      objectWithinBudget(value, kind, place);
    } else {
      object(value, kind, printed(value, kind), place);
    }
  }

  private void parts(KeyParts parts, Place place) throws ReflectiveOperationException, TooLarge {
    write(parts.ordered() ? 'o' : 'u', parts.label());
    if (parts.ordered()) {
      for (Object part : parts.values()) {
        value(part, place);
      }
      return;
    }
    int start = out.length();
    List<String> described = new ArrayList<>();
    for (Object part : parts.values()) {
      int from = out.length();
      value(part, place);
      described.add(out.substring(from));
    }
    described.sort(null);
    out.setLength(start);
    described.forEach(out::append);
  }

  /** An application's list, map or date may have state that its parts do not show. */
  private void additionsOfSubclass(Object value, KeyClass kind)
      throws ReflectiveOperationException, TooLarge {
    if (kind.writesToString() || !kind.openFields().isEmpty()) {
      beyondText = true;
      write('c', value.getClass().getName());
      write('t', kind.writesToString() ? String.valueOf(value) : "");
      fields(value, kind, kind.openFields());
    }
  }

  private void components(Object record, KeyClass kind, Place place)
      throws ReflectiveOperationException, TooLarge {
    write('c', record.getClass().getName());
    beyondText |= kind.writesEquals() || kind.writesToString();
    if (kind.writesToString()) {
      write('t', printed(record, kind));
    }
    Place inner = place == Place.KEY && kind.writesToString() ? Place.COMPARED : place;
    for (Field field : kind.openFields()) {
      value(field.get(record), inner);
    }
  }

  private void jdkObject(Object value, KeyClass kind, Place place) throws TooLarge {
    write('c', value.getClass().getName());
    String text = printed(value, kind);
    if (kind.hasToString() && !ObjectKeys.showsIdentity(value.getClass(), text)) {
      write('t', text);
    } else if (kind.hasEquals() || place != Place.HELD) {
      identity(value, kind); // It has a value that cannot be read, or the key compares it.
    }
  }

  private void objectWithinBudget(Object value, KeyClass kind, Place place)
      throws ReflectiveOperationException, TooLarge {
    if (!identities.hasNamed(value)) {
      int start = out.length();
      String text = printed(value, kind);
      budgetEnd = steps + BUDGET + text.length(); // What it prints is data, however much.
      try {
        object(value, kind, text, place);
        return;
      } catch (TooLarge e) {
        if (steps > MAX_STEPS || out.length() > MAX_LENGTH) {
          throw e; // The whole key is too large, which says nothing about this object.
        }
        out.setLength(start);
      } finally {
        budgetEnd = NO_BUDGET;
      }
    }
    identity(value, kind);
  }

  /** The caller has called {@code toString} first, so that a lazily kept text is always there. */
  private void object(Object value, KeyClass kind, String text, Place place)
      throws ReflectiveOperationException, TooLarge {
    spend(STEPS_PER_OBJECT);
    beyondText = true;
    Class<?> type = value.getClass();
    // A lambda's class has no name that means the same code in another JVM.
    write('c', type.isHidden() ? identities.nameOf(type) : type.getName());
    boolean fieldsSayMore =
        place == Place.HELD && kind.fields() != null && ObjectKeys.showsIdentity(type, text);
    write('t', fieldsSayMore ? "" : text);
    Map<Field, @Nullable Object> compared = ObjectKeys.comparedByEquals(value, kind);
    if (compared == null) {
      if (kind.fields() == null && kind.hasEquals()) {
        write('h', Integer.toString(value.hashCode())); // All that closed fields give away.
      } else if (kind.fields() == null && !kind.hasToString() && kind.openFields().isEmpty()) {
        identity(value, kind);
      }
      fields(value, kind, kind.openFields());
      return;
    }
    List<Field> overlooked = new ArrayList<>(kind.openFields());
    overlooked.removeIf(field -> field.getDeclaringClass() == type);
    for (Map.Entry<Field, @Nullable Object> entry : compared.entrySet()) {
      Class<?> owner = entry.getKey().getDeclaringClass();
      overlooked.removeIf(field -> field.getDeclaringClass() == owner);
      name(entry.getKey(), type);
      value(entry.getValue(), place == Place.HELD ? Place.HELD : Place.COMPARED);
    }
    // An equals that ignores all of a superclass has more likely forgotten it than judged it.
    fields(value, kind, overlooked);
  }

  private void fields(Object owner, KeyClass kind, List<Field> fields)
      throws ReflectiveOperationException, TooLarge {
    List<Field> hashes = fields.isEmpty() ? List.of() : ObjectKeys.keptHashes(owner, kind);
    for (Field field : fields) {
      if (!hashes.contains(field)) {
        name(field, owner.getClass());
        value(field.get(owner), Place.HELD);
      }
    }
  }

  /** A subclass may declare a field with the name of an inherited one. */
  private void name(Field field, Class<?> type) throws TooLarge {
    if (field.getDeclaringClass() != type) {
      write('d', field.getDeclaringClass().getName());
    }
    write('f', field.getName());
  }

  private void identity(Object value, KeyClass kind) throws TooLarge {
    beyondText = true;
    write('@', identities.nameOf(value));
    write('t', printed(value, kind));
  }

  private static String printed(Object value, KeyClass kind) {
    String text = kind.hasToString() ? value.toString() : null;
    return text == null ? "" : text;
  }

  @SuppressWarnings("ReferenceEquality") // A cycle leads to the same object, not to an equal one.
  private int placeOnPath(Object value) {
    int index = path.size() - 1;
    while (index >= 0 && path.get(index) != value) {
      index--;
    }
    return index;
  }

  private void spend(int cost) throws TooLarge {
    steps += cost;
    if (steps > budgetEnd || steps > MAX_STEPS) {
      throw new TooLarge();
    }
  }

  private void write(char tag, String text) throws TooLarge {
    out.append(tag).append(text.length()).append(':').append(text);
    if (out.length() > MAX_LENGTH) {
      throw new TooLarge();
    }
  }

  /** Hashes the chars themselves, as a charset would turn every lone surrogate into one byte. */
  private static long hash(String description) {
    ByteBuffer bytes = ByteBuffer.allocate(description.length() * 2);
    bytes.asCharBuffer().put(description);
    return ByteBuffer.wrap(Hashes.sha256(bytes.array())).getLong();
  }
}
