package dev.molt.fuzz;

import com.sun.management.ThreadMXBean;
import dev.molt.adapter.Hit;
import dev.molt.internal.codec.AllowedClasses;
import dev.molt.internal.codec.DefaultCodec;
import dev.molt.internal.codec.JsonCodec;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Jazzer's target: any stored bytes are a value or a miss, allocate little, and load no class
 * outside the allow-list.
 *
 * <p>The first byte of an input says what the rest is. Mutations hardly ever keep a checksum right,
 * so most inputs get a right one, as they would from someone who can write to Redis.
 */
public final class EntryFuzzer {
  static final int JSON = 1;
  static final int COMPRESSED = 2;
  static final int RAW = 4;

  /** Inputs have at most 4 KB, or expand to {@link PlantedEntries#MAX_VALUE_SIZE}. */
  private static final long MOST_ALLOCATED = 16 << 20;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final Queue<String> FORBIDDEN = new ConcurrentLinkedQueue<>();
  private static final ClassLoader LOADER =
      new ClassLoader(EntryFuzzer.class.getClassLoader()) {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
          Class<?> type = super.loadClass(name, resolve);
          if (type.getPackage() == Samples.class.getPackage()
              && type.getNestHost() != Samples.class
              && type.getClassLoader() == getParent()) {
            FORBIDDEN.add(name);
          }
          return type;
        }
      };
  private static final List<PlantedEntries> CACHES =
      List.of(
          new PlantedEntries(new DefaultCodec(allowed(), LOADER)),
          new PlantedEntries(JsonCodec.create(allowed(), LOADER)));

  private EntryFuzzer() {}

  private static AllowedClasses allowed() {
    return new AllowedClasses(List.of(Samples.class.getName()));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length == 0) {
      return;
    }
    parse(Arrays.copyOfRange(input, 1, input.length));
    // The later looks leave out what loading a class has cost.
    long allocated = allocatedBy(input);
    for (int look = 0; look < 2 && allocated > MOST_ALLOCATED; look++) {
      allocated = allocatedBy(input);
    }
    if (allocated > MOST_ALLOCATED) {
      throw new AssertionError(input.length + " bytes made the reader allocate " + allocated);
    }
    if (!FORBIDDEN.isEmpty()) {
      throw new AssertionError("The reader loaded " + FORBIDDEN.remove());
    }
  }

  private static void parse(byte[] entry) {
    for (Payload payload : Entries.payloads(entry)) {
      if (payload.offset() + payload.length() > entry.length) {
        throw new AssertionError("A payload ends after its entry");
      }
    }
    if (Entries.hasHeader(entry)
        && (!Entries.isStamped(entry, Entries.stamp(entry))
            || Entries.signature(entry).length > Integer.BYTES + entry.length)) {
      throw new AssertionError("An entry disagrees with its own header");
    }
  }

  private static long allocatedBy(byte[] input) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    var unused = read(input);
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }

  static Optional<Hit> read(byte[] input) {
    boolean raw = (input[0] & RAW) != 0;
    return CACHES
        .get(input[0] & JSON)
        .read(raw ? Arrays.copyOfRange(input, 1, input.length) : framed(input));
  }

  /** Makes the rest of the input the body of an intact payload. */
  static byte[] framed(byte[] input) {
    short codec = (short) CACHES.get(input[0] & JSON).codec.name().hashCode();
    int flags = Payload.PUT | ((input[0] & COMPRESSED) != 0 ? Payload.COMPRESSED : 0);
    Payload payload =
        new Payload(0, Long.MAX_VALUE / 2, 0, 1, codec, flags, 0, input, 1, input.length - 1);
    byte[] entry = Entries.write(new long[0], List.of(payload));
    return Arrays.copyOfRange(entry, Entries.write(new long[0], List.of()).length, entry.length);
  }
}
