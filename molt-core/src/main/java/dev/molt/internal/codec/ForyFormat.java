package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.apache.fory.Fory;
import org.apache.fory.config.Int64Encoding;
import org.apache.fory.context.ReadContext;
import org.apache.fory.memory.MemoryBuffer;
import org.apache.fory.resolver.ClassResolver;
import org.apache.fory.resolver.SharedRegistry;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.serializer.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * The fast format: the fingerprints of the value's classes, then Fory's bytes. Fory's own class
 * check does not see everything that the fingerprints do, such as a list whose element class was
 * swapped.
 */
final class ForyFormat {
  private static final long UNLIMITED = 1L << 50;
  private static final int MEMORY_PER_BYTE = 32;
  private static final int MEMORY_FLOOR = 16 << 10;
  private static final int BUILT_IN_IDS = 256;

  /** Fory's bytes may mean something else to another version of it. */
  static final short FORY_VERSION = (short) "1.7.8".hashCode();

  private final byte tag;
  private final boolean tracksReferences;
  private final AllowedClasses allowed;
  private final ClassLoader loader;
  private final SharedRegistry registry = new SharedRegistry();
  private final ForyPool pool = new ForyPool(this::newFory);

  /** The sorted fingerprints of the classes that Fory has met in this JVM. */
  private final AtomicReference<long[]> known = new AtomicReference<>(new long[0]);

  /** Tracking references keeps cycles and shared objects, and costs time on every object. */
  ForyFormat(byte tag, boolean tracksReferences, AllowedClasses allowed, ClassLoader loader) {
    this.tag = tag;
    this.tracksReferences = tracksReferences;
    this.allowed = allowed;
    this.loader = loader;
  }

  /** Loads Fory's classes now, so that no request waits for that. */
  void warmUp() {
    try {
      pool.use(Fory::getConfig);
    } catch (LinkageError e) {
      throw new IllegalStateException(
          "Fory cannot start on this JVM. Where sun.misc.Unsafe is denied, run Java with"
              + " --add-opens java.base/java.lang.invoke=ALL-UNNAMED.",
          e);
    }
  }

  byte[] write(Object value, Collection<Class<?>> classes) {
    MemoryBuffer buffer = MemoryBuffer.newHeapBuffer(256);
    buffer.writeByte(tag);
    buffer.writeInt16(FORY_VERSION);
    buffer.writeVarUInt32(classes.size());
    classes.forEach(type -> buffer.writeInt64(Shape.of(type).fingerprint()));
    pool.use(fory -> fory.serialize(buffer, value));
    return buffer.getBytes(0, buffer.writerIndex());
  }

  /** Takes the bytes that follow the tag. */
  Object read(byte[] bytes, int offset, int length) throws IOException {
    MemoryBuffer buffer = MemoryBuffer.fromByteArray(bytes, offset, length);
    if (buffer.readInt16() != FORY_VERSION) {
      throw new IOException("The value was stored by another version of Fory.");
    }
    int count = buffer.readVarUInt32();
    int fingerprints = buffer.readerIndex();
    if (count < 0 || count > length / Long.BYTES) {
      throw new IOException("The value's header is damaged.");
    }
    buffer.increaseReaderIndex(count * Long.BYTES);
    Object value = pool.use(fory -> deserialize(fory, buffer));
    // Only now has Fory met every class that the bytes name.
    long[] local = known.getAcquire();
    for (int i = 0; i < count; i++) {
      if (Arrays.binarySearch(local, buffer.getInt64(fingerprints + i * Long.BYTES)) < 0) {
        throw new IOException("A class has changed since the value was stored.");
      }
    }
    return value;
  }

  /** As {@code Fory.deserialize}, but with a memory budget in proportion to the input. */
  private static Object deserialize(Fory fory, MemoryBuffer buffer) {
    buffer.readByte(); // Fory's flags, which are the same for every value.
    ReadContext context = fory.getReadContext();
    fory.getJITContext().lock();
    try {
      context.prepare(buffer, null, false);
      context.reserveGraphMemory(UNLIMITED - MEMORY_FLOOR - (long) MEMORY_PER_BYTE * buffer.size());
      return context.readRootRef();
    } finally {
      context.reset();
      fory.getJITContext().unlock();
    }
  }

  private Fory newFory() {
    Fory fory =
        Fory.builder()
            .withXlang(false)
            .withCompatible(false)
            .withClassVersionCheck(true)
            .serializeEnumByName(true)
            .withRefTracking(tracksReferences)
            .withLongCompressed(Int64Encoding.VARINT)
            .withAsyncCompilation(true)
            .withMaxDepth(2 * Survey.MAX_DEPTH)
            .withMaxGraphMemoryBytes(UNLIMITED)
            .withMaxUnbackedContainerItems(0)
            .registerGuavaTypes(false)
            .requireClassRegistration(false)
            .withTypeChecker((resolver, name) -> allowed.allows(name))
            .withClassLoader(loader)
            .withSharedRegistry(registry)
            .build();
    fory.registerSerializerFactory(this::serializerFor);
    replaceBuiltIns((ClassResolver) fory.getTypeResolver());
    fory.serialize(0); // Ends the registration, which deserialize() above does not.
    return fory;
  }

  /** Fory reads its built-in types by number, without asking the type checker. */
  private void replaceBuiltIns(ClassResolver resolver) {
    for (short id = 0; id < BUILT_IN_IDS; id++) {
      Class<?> type = resolver.getRegisteredClass(id);
      if (type != null && !type.isPrimitive() && type != Object.class) {
        replace(resolver, type);
      }
    }
  }

  @SuppressWarnings("unchecked") // The replacement was made for this type.
  private <T> void replace(ClassResolver resolver, Class<T> type) {
    Serializer<T> replacement =
        (Serializer<T>) ForySerializers.replacement(resolver, type, allowed);
    if (replacement != null) {
      resolver.setSerializer(type, replacement);
    }
  }

  private @Nullable Serializer<?> serializerFor(TypeResolver resolver, Class<?> type) {
    if (!BuiltInTypes.isJdk(type) && !Modifier.isAbstract(type.getModifiers())) {
      long fingerprint = Shape.of(type).fingerprint();
      known.updateAndGet(
          old ->
              Arrays.binarySearch(old, fingerprint) >= 0
                  ? old
                  : LongStream.concat(Arrays.stream(old), LongStream.of(fingerprint))
                      .sorted()
                      .toArray());
    }
    return ForySerializers.replacement(resolver, type, allowed);
  }
}
