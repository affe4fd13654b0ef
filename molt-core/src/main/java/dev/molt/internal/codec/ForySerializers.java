package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Substitute;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.fory.Fory;
import org.apache.fory.context.ReadContext;
import org.apache.fory.context.WriteContext;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.serializer.ObjectSerializer;
import org.apache.fory.serializer.Serializer;
import org.apache.fory.serializer.collection.CollectionLikeSerializer;
import org.apache.fory.serializer.collection.MapLikeSerializer;
import org.jspecify.annotations.Nullable;

/** Where Molt replaces Fory's way of storing a type. Public only for Fory's generated code. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Fory's collection hooks are declared raw.
public final class ForySerializers {
  /** Stands where Fory would otherwise write or read a lambda, a proxy or anything untested. */
  private static final Substitute REFUSED =
      new Substitute(value -> refuse(value.getClass()), (type, parts) -> refuse(type));

  private ForySerializers() {}

  private static List<?> refuse(Class<?> type) {
    throw new IllegalStateException(type.getName() + " is not stored with Fory.");
  }

  /** Returns null where Fory's own serializer is to be used. */
  static @Nullable Serializer<?> replacement(
      TypeResolver resolver, Class type, AllowedClasses allowed) {
    if (!ForyTypes.keepsType(type)) {
      return fitted(resolver, new Substituted(resolver, type, REFUSED));
    }
    Substitute container = Containers.substituteOf(type);
    if (container != null) {
      return Map.class.isAssignableFrom(type)
          ? new RebuiltMap(resolver, type, container)
          : new RebuiltCollection(resolver, type, container);
    }
    Substitute substitute = Substitutes.of(type);
    if (substitute != null) {
      return fitted(resolver, new Substituted(resolver, type, substitute));
    }
    if (BuiltInTypes.isJdk(type) || type.isArray() || Enum.class.isAssignableFrom(type)) {
      return null;
    }
    return canCompile(type, allowed) ? null : new ObjectSerializer<>(resolver, type);
  }

  /**
   * Generated code finds classes with Fory's loader: under a restart loader, none or the wrong
   * ones. It also demands a serializer for each final class that a field declares, even if no value
   * has held one, which fails unless that class is allowed. And if that class is a container,
   * generated code and the interpreter disagree about its bytes.
   */
  private static boolean canCompile(Class<?> type, AllowedClasses allowed) {
    return Objects.equals(type.getClassLoader(), Fory.class.getClassLoader())
        && Shape.of(type).fields().stream()
            .flatMap(field -> DeclaredTypes.spelledIn(field.getGenericType()).stream())
            .filter(c -> !c.isPrimitive() && (c.isEnum() || Modifier.isFinal(c.getModifiers())))
            .allMatch(c -> allowed.allows(c.getName()) && !isContainer(c));
  }

  private static boolean isContainer(Class<?> type) {
    return Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type);
  }

  /**
   * Fory's generated code casts the serializer of any map or collection to its own class for those.
   * Its interpreter does not, so a plain serializer would work only until a holder is compiled.
   */
  private static Serializer<?> fitted(TypeResolver resolver, Serializer<Object> plain) {
    if (Map.class.isAssignableFrom(plain.getType())) {
      return new WholeMap(resolver, plain);
    }
    return Collection.class.isAssignableFrom(plain.getType())
        ? new WholeCollection(resolver, plain)
        : plain;
  }

  /** Hands a map to a plain serializer. Fory calls no other hook, as the flag tells it not to. */
  public static final class WholeMap extends MapLikeSerializer<Object> {
    private final Serializer<Object> plain;

    WholeMap(TypeResolver resolver, Serializer<Object> plain) {
      super(resolver, plain.getType(), /* supportCodegenHook= */ false);
      this.plain = plain;
    }

    @Override
    public void write(WriteContext context, Object value) {
      plain.write(context, value);
    }

    @Override
    public Object read(ReadContext context) {
      return plain.read(context);
    }

    @Override
    public Map onMapWrite(WriteContext context, Object value) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Object onMapRead(Map entries) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Object onMapCopy(Map entries) {
      throw new UnsupportedOperationException();
    }
  }

  /** As {@link WholeMap}, for a collection. */
  public static final class WholeCollection extends CollectionLikeSerializer<Object> {
    private final Serializer<Object> plain;

    WholeCollection(TypeResolver resolver, Serializer<Object> plain) {
      super(resolver, plain.getType(), /* supportCodegenHook= */ false);
      this.plain = plain;
    }

    @Override
    public void write(WriteContext context, Object value) {
      plain.write(context, value);
    }

    @Override
    public Object read(ReadContext context) {
      return plain.read(context);
    }

    @Override
    public Collection onCollectionWrite(WriteContext context, Object value) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Object onCollectionRead(Collection elements) {
      throw new UnsupportedOperationException();
    }
  }

  /** Writes the parts of a {@link Substitute}. */
  public static final class Substituted extends Serializer<Object> {
    private final Substitute substitute;

    Substituted(TypeResolver resolver, Class<Object> type, Substitute substitute) {
      super(resolver.getConfig(), type, /* needToWriteRef= */ false, /* immutable= */ false);
      this.substitute = substitute;
    }

    @Override
    public void write(WriteContext context, Object value) {
      List<?> parts = substitute.parts(value);
      context.writeVarUInt32(parts.size());
      parts.forEach(context::writeRef);
    }

    @Override
    public Object read(ReadContext context) {
      List<Object> parts = new ArrayList<>(3);
      for (int left = context.readVarUInt32(); left > 0; left--) {
        parts.add(context.readRef());
      }
      return substitute.build(type, parts);
    }
  }

  /** Lets Fory's generated code read the elements, then calls the collection's factory. */
  public static final class RebuiltCollection extends CollectionLikeSerializer<Object> {
    private final Substitute container;

    RebuiltCollection(TypeResolver resolver, Class<Object> type, Substitute container) {
      super(resolver, type, /* supportCodegenHook= */ true);
      this.container = container;
    }

    @Override
    public Collection onCollectionWrite(WriteContext context, Object value) {
      Collection<?> collection = (Collection<?>) value;
      context.writeBoolean(Containers.isFromStream(collection));
      context.getBuffer().writeVarUInt32Small7(collection.size());
      return collection;
    }

    @Override
    public Collection newCollection(ReadContext context, boolean elementReadAlwaysAdvances) {
      boolean fromStream = context.readBoolean();
      int size = readCollectionSize(context, context.getBuffer(), elementReadAlwaysAdvances);
      setNumElements(size);
      return fromStream ? new StreamElements(size) : new ArrayList<>(size);
    }

    @Override
    public Object onCollectionRead(Collection elements) {
      return elements instanceof StreamElements
          ? elements.stream().toList()
          : container.build(type, (List<?>) elements);
    }
  }

  private static final class StreamElements extends ArrayList<Object> {
    private static final long serialVersionUID = 1L;

    StreamElements(int size) {
      super(size);
    }
  }

  /** Lets Fory's generated code read the entries, then calls the map's factory. */
  public static final class RebuiltMap extends MapLikeSerializer<Object> {
    private final Substitute container;

    RebuiltMap(TypeResolver resolver, Class<Object> type, Substitute container) {
      super(resolver, type, /* supportCodegenHook= */ true);
      this.container = container;
    }

    @Override
    public Map onMapWrite(WriteContext context, Object value) {
      Map<?, ?> map = (Map<?, ?>) value;
      context.getBuffer().writeVarUInt32Small7(map.size());
      return map;
    }

    @Override
    public Map newMap(ReadContext context, boolean entryReadAlwaysAdvances) {
      setNumElements(readMapSize(context, context.getBuffer(), entryReadAlwaysAdvances));
      return new LinkedHashMap<>();
    }

    @Override
    public Object onMapRead(Map entries) {
      return container.build(type, List.of(entries));
    }

    @Override
    public Object onMapCopy(Map entries) {
      return onMapRead(entries);
    }
  }
}
