package dev.molt.internal.codec;

import dev.molt.internal.codec.Copier.Part;
import dev.molt.internal.codec.Copier.Shared;
import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Substitute;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One walk over two decoded values, side by side, that works out how to make a third. It throws
 * {@link UnsupportedOperationException} at anything whose state it cannot see whole.
 */
final class CopyPlan {
  /** Rough sizes on the heap. */
  private static final int OBJECT_BYTES = 24;

  private static final int FIELD_BYTES = 4;
  private static final int TEXT_BYTES = 44;
  private static final int NODE_BYTES = 36;
  private static final int PLAN_BYTES = 64;
  private static final int PART_BYTES = 20;

  /** A mutable object of the kept value. */
  private static final class Node {

    /** Whether it exists before its parts do, so that they may refer to it. */
    boolean early;

    @Nullable Part part;
    int slot = -1;

    <T> T note(T object, @Nullable Object[] made) {
      if (slot >= 0) {
        made[slot] = object;
      }
      return object;
    }
  }

  private final IdentityHashMap<Object, Node> nodes = new IdentityHashMap<>();

  /** Apart from the nodes, so that the copier keeps nothing of the second value. */
  private final IdentityHashMap<Object, Object> twins = new IdentityHashMap<>();

  private int slots;
  private int depth;
  private long heapBytes;

  Copier of(Object kept, Object again) throws ReflectiveOperationException {
    Part root = plan(kept, again);
    return new Copier(root, slots, heapBytes, nodes.size());
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new UnsupportedOperationException();
    }
  }

  @SuppressWarnings("ReferenceEquality") // Identity is what is asked about.
  private Part plan(@Nullable Object a, @Nullable Object b) throws ReflectiveOperationException {

    if (a == b) {
      return new Shared(a);
    }
    if (a == null || b == null || a.getClass() != b.getClass()) {
      throw new UnsupportedOperationException();
    }
    heapBytes += sizeOf(a);
    if (Scalars.isLeaf(a)) {
      require(a.equals(b));
      return new Shared(a);
    }
    Node known = nodes.get(a);
    if (known != null) {
      require(twins.get(a) == b);
      return again(known);
    }
    Node node = new Node();
    twins.put(a, b);
    nodes.put(a, node);
    require(++depth <= Survey.MAX_DEPTH);
    Part part = planNew(a, b, node);
    heapBytes += part instanceof Shared ? 0 : PLAN_BYTES;
    depth--;
    node.part = part;
    return part;
  }

  private static long sizeOf(Object value) {
    if (value instanceof String text) {
      return TEXT_BYTES + text.length() * (text.chars().allMatch(c -> c <= 0xFF) ? 1L : 2L);
    }
    if (!Clones.has(value.getClass())) {
      return OBJECT_BYTES; // A library's collection may load itself if it is asked for its size.
    }
    int nodes =
        value instanceof Map<?, ?> map ? map.size() : value instanceof Set<?> set ? set.size() : 0;
    return OBJECT_BYTES + (long) nodes * NODE_BYTES;
  }

  private Part again(Node node) {
    if (node.part instanceof Shared shared) {
      return shared;
    }
    require(node.part != null || node.early);
    node.slot = node.slot < 0 ? slots++ : node.slot;
    return made -> made[node.slot];
  }

  private Part planNew(Object a, Object b, Node node) throws ReflectiveOperationException {
    Class<?> type = a.getClass();
    if (type.isArray()) {
      return array(a, b, node);
    }
    if (a instanceof Optional<?> optional) {
      Part[] content = {plan(optional.orElse(null), ((Optional<?>) b).orElse(null))};
      return built(a, content, node, parts -> Optional.ofNullable(parts[0]));
    }
    if (Clones.has(type)) {
      return cloned(a, b, node);
    }
    if (Containers.isKnown(type.getName()) || BuiltInTypes.isImmutableContainer(type)) {
      return unmodifiable(a, b, node);
    }
    require(Shape.of(type).open() && !NonData.refuses(type));
    return type.isRecord() ? record(a, b, node) : object(a, b, node);
  }

  private Part[] planAll(List<?> a, List<?> b) throws ReflectiveOperationException {
    require(a.size() == b.size());
    Part[] parts = new Part[a.size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = plan(a.get(i), b.get(i));
    }
    heapBytes += (long) parts.length * (areShared(parts) ? FIELD_BYTES : PART_BYTES);
    return parts;
  }

  /** Plans a collection's or an array's elements, or a map's keys and then its values. */
  private Part[] elements(Object a, Object b) throws ReflectiveOperationException {
    require(plan(Containers.comparatorOf(a), Containers.comparatorOf(b)) instanceof Shared);
    return planAll(elementsOf(a), elementsOf(b));
  }

  private static List<?> elementsOf(Object value) {
    return new ArrayList<>(Objects.requireNonNullElse(Containers.elementsOf(value), List.of()));
  }

  private static boolean areShared(Part[] parts) {
    return Stream.of(parts).allMatch(Shared.class::isInstance);
  }

  private static @Nullable Object[] makeAll(Part[] parts, @Nullable Object[] made)
      throws ReflectiveOperationException {
    @Nullable Object[] values = new Object[parts.length];
    for (int i = 0; i < parts.length; i++) {
      values[i] = parts[i].make(made);
    }
    return values;
  }

  private Part array(Object a, Object b, Node node) throws ReflectiveOperationException {
    Class<?> element = a.getClass().getComponentType();
    int length = Array.getLength(a);
    if (element.isPrimitive()) {
      require(Objects.deepEquals(a, b));
      heapBytes += (long) length * (element == byte.class ? 1 : Long.BYTES);
      return made -> {
        Object copy = Array.newInstance(element, length);
        System.arraycopy(a, 0, copy, 0, length);
        return node.note(copy, made);
      };
    }
    node.early = true;
    Part[] parts = elements(a, b);
    return made -> {
      Object copy = node.note(Array.newInstance(element, length), made);
      System.arraycopy(makeAll(parts, made), 0, copy, 0, length);
      return copy;
    };
  }

  private Part cloned(Object a, Object b, Node node) throws ReflectiveOperationException {
    require(!(a instanceof Date) || a.equals(b));
    node.early = true;
    Part[] parts = elements(a, b);
    UnaryOperator<Object> cloning = Clones.of(a.getClass());
    if (areShared(parts)) {
      return made -> node.note(cloning.apply(a), made);
    }
    Object empty = Clones.emptyLike(a);
    return made -> Clones.fill(node.note(cloning.apply(empty), made), makeAll(parts, made));
  }

  /** A view inside a value may show another of its parts, which a copy of it would not. */
  private Part unmodifiable(Object a, Object b, Node node) throws ReflectiveOperationException {
    Class<?> type = a.getClass();
    boolean immutable = BuiltInTypes.isImmutableContainer(type);
    require(immutable || depth == 1);
    Part[] parts = elements(a, b);
    if (immutable && areShared(parts)) {
      return new Shared(a);
    }
    Substitute substitute = Objects.requireNonNull(Containers.substituteOf(type));
    boolean takesNull = a instanceof Collection<?> list && Containers.isFromStream(list);
    Part part =
        made -> {
          @Nullable Object[] values = makeAll(parts, made);
          List<?> given =
              a instanceof Map
                  ? List.of(Clones.fill(new LinkedHashMap<>(), values))
                  : Arrays.asList(values);
          return node.note(
              takesNull ? given.stream().toList() : substitute.build(type, given), made);
        };
    require(depth > 1 || Objects.requireNonNull(part.make(new Object[slots])).getClass() == type);
    return part;
  }

  private interface Builder {
    Object build(@Nullable Object[] parts) throws ReflectiveOperationException;
  }

  /** Plans an object that is made from its parts, and has no other state. */
  private static Part built(Object a, Part[] parts, Node node, Builder builder) {
    return areShared(parts)
        ? new Shared(a)
        : made -> node.note(builder.build(makeAll(parts, made)), made);
  }

  private Part record(Object a, Object b, Node node) throws ReflectiveOperationException {
    Making making = Making.of(a.getClass());
    return built(
        a,
        planAll(making.valuesOf(a), making.valuesOf(b)),
        node,
        making.constructor()::newInstance);
  }

  private Part object(Object a, Object b, Node node) throws ReflectiveOperationException {
    Making making = Making.of(a.getClass());
    List<Field> fields = making.fields();
    node.early = true;
    Part[] parts = planAll(making.valuesOf(a), making.valuesOf(b));
    if (areShared(parts)
        && fields.stream().allMatch(field -> Modifier.isFinal(field.getModifiers()))) {
      return new Shared(a);
    }
    heapBytes += (long) parts.length * PART_BYTES;
    return made -> {
      Object copy = node.note(making.constructor().newInstance(), made);
      for (int i = 0; i < parts.length; i++) {
        fields.get(i).set(copy, parts[i].make(made));
      }
      return copy;
    };
  }
}
