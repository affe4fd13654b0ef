package dev.molt.internal.codec;

import dev.molt.spi.UncacheableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores a value with Fory if it is made only of types that Fory keeps, else with JDK
 * serialization. The first byte says which. No bytes are returned before they have been decoded and
 * compared with the value.
 *
 * <pre>{@code
 * Codec codec = new DefaultCodec(new AllowedClasses(List.of("com.acme")), loader);
 * byte[] bytes = codec.encode(product, Product.class);
 * Object copy = codec.decode(bytes, 0, bytes.length, Product.class);
 * }</pre>
 */
public final class DefaultCodec extends CheckingCodec {
  static final byte FORY_TREE = 1;
  static final byte FORY_GRAPH = 2;
  static final byte JDK = 3;

  /** Marks a value that never had its declared type, as the rows of a native query often do not. */
  private static final byte MISDECLARED = 0x40;

  private static final Logger log = LoggerFactory.getLogger(DefaultCodec.class);

  private final AllowedClasses allowed;
  private final ClassLoader loader;
  private final ForyFormat trees;
  private final ForyFormat graphs;
  private final Set<Field> reportedUnloaded = ConcurrentHashMap.newKeySet();

  /** The ways to write the JDK's format, cheapest first. Each adds to the one before it. */
  private enum Attempt {
    PLAIN,
    REFILLING,
    POSTPONING
  }

  /** Takes the classes that may be read, which encoding adds to, and the loader that finds them. */
  public DefaultCodec(AllowedClasses allowed, ClassLoader loader) {
    this.allowed = allowed;
    this.loader = loader;
    this.trees = new ForyFormat(FORY_TREE, /* tracksReferences= */ false, allowed, loader);
    this.graphs = new ForyFormat(FORY_GRAPH, /* tracksReferences= */ true, allowed, loader);
    trees.warmUp();
  }

  @Override
  public String name() {
    return "molt";
  }

  @Override
  byte[] encode(Object value, Type type, Budget budget) {
    allowed.allow(type);
    byte[] bytes = withFory(value, budget);
    if (bytes == null) {
      bytes = withJdk(value, budget);
    }
    if (!DeclaredTypes.fits(value, type)) {
      bytes[0] |= MISDECLARED;
    }
    return bytes;
  }

  @Override
  public Object decode(byte[] bytes, int offset, int length, Type type) throws IOException {
    allowed.allow(type);
    boolean misdeclared = length > 0 && (bytes[offset] & MISDECLARED) != 0;
    return DeclaredTypes.decodeAs(
        misdeclared ? Object.class : type, () -> read(bytes, offset, length));
  }

  /** Returns bytes that stay in this process, or null if the fast format cannot hold the value. */
  byte @Nullable [] pack(Object value) {
    return withFory(value, new Budget(Long.MAX_VALUE));
  }

  Object unpack(byte[] bytes) throws ReflectiveOperationException {
    try {
      return read(bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Object read(byte[] bytes, int offset, int length)
      throws IOException, ReflectiveOperationException {
    return switch (length == 0 ? 0 : bytes[offset] & ~MISDECLARED) {
      case FORY_TREE -> trees.read(bytes, offset + 1, length - 1);
      case FORY_GRAPH -> graphs.read(bytes, offset + 1, length - 1);
      case JDK -> JdkReader.read(bytes, offset + 1, length - 1, allowed, loader);
      default -> throw new IOException("The value is in an unknown format.");
    };
  }

  private byte @Nullable [] withFory(Object value, Budget budget) {
    try {
      Survey survey = new Survey(allowed, ForyTypes::keeps, budget);
      if (!survey.passes(value)) {
        return null;
      }
      byte[] bytes = (survey.sharesObjects() ? graphs : trees).write(value, survey.classes());
      budget.checkBytes(bytes.length);
      return Exactness.flaw(value, read(bytes, 0, bytes.length)) == null ? bytes : null;
    } catch (UncacheableException | Budget.Exceeded e) {
      throw e;
    } catch (Exception | LinkageError | StackOverflowError e) {
      log.debug("Fory cannot store a {}: {}", value.getClass().getName(), e.getClass().getName());
      return null;
    }
  }

  private byte[] withJdk(Object value, Budget budget) {
    String problem = "";
    List<Object> refills = List.of();
    for (Attempt attempt : Attempt.values()) {
      try {
        if (attempt == Attempt.REFILLING) {
          refills = Refills.within(value);
          if (refills.isEmpty()) {
            continue;
          }
        }
        boolean postpones = attempt == Attempt.POSTPONING;
        byte[] bytes =
            JdkWriter.write(JDK, value, refills, allowed, postpones, this::reportUnloaded, budget);
        budget.checkBytes(bytes.length);
        String flaw = Exactness.flaw(value, read(bytes, 0, bytes.length));
        if (flaw == null) {
          return bytes;
        }
        problem = flaw + " would not come back as it is";
      } catch (UncacheableException | Budget.Exceeded e) {
        throw e;
      } catch (StackOverflowError e) {
        problem = "it is nested too deeply";
      } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
        problem = "writing it and reading it back threw " + e.getClass().getName();
      }
    }
    throw new UncacheableException(
        "A "
            + value.getClass().getTypeName()
            + " cannot be stored exactly: "
            + problem
            + ". Cache a record with the data that you need, or give the cache its own codec.");
  }

  private void reportUnloaded(Field field) {
    if (reportedUnloaded.add(field)) {
      log.warn(
          "{} is cached without being loaded, so using it after a hit throws"
              + " LazyInitializationException. Fetch it in the query, or cache a record.",
          Shape.nameOf(field));
    }
  }
}
