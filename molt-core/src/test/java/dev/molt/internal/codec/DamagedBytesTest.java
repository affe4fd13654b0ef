package dev.molt.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.sun.management.ThreadMXBean;
import dev.molt.spi.Codec;
import java.io.IOException;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.fory.Fory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Bytes that no Molt wrote: they give a value or an IOException, cheaply, and run no strange code.
 */
class DamagedBytesTest {
  private static final long MAX_ALLOCATION = 8 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final Codec codec = Codecs.standard();

  @Test
  void noChangedLengthCausesALargeAllocation() throws IOException {
    // A large 32-bit integer, and a large variable-length one.
    byte[][] lengths = {{0x01, 0, 0, 0}, {-1, -1, -1, 0x0f}};
    Set<String> greedy = new TreeSet<>();
    for (ValueCases.Case sample : ValueCases.all()) {
      byte[] bytes = codec.encode(sample.value(), Object.class);
      byte[] length = lengths[bytes[0] == DefaultCodec.JDK ? 0 : 1];
      for (int at = 1; at < bytes.length && bytes.length < 2000; at++) {
        if (bytes[0] == DefaultCodec.JDK && bytes[at] != 0) {
          continue; // A small length starts with a zero.
        }
        byte[] damaged = Arrays.copyOf(bytes, Math.max(bytes.length, at + 4));
        System.arraycopy(length, 0, damaged, at, bytes[0] == DefaultCodec.JDK ? 1 : 4);
        boolean suspect = allocatedBy(damaged) > MAX_ALLOCATION;
        // The second look leaves out what loading a class has cost.
        if (suspect && allocatedBy(damaged) > MAX_ALLOCATION) {
          greedy.add(sample.name());
        }
      }
    }
    assertThat(greedy).isEmpty();
  }

  @Test
  void everyTruncationIsAMiss() throws IOException {
    for (Object value :
        List.of(Model.Product.number(1), Model.Node.cycle(), new Model.Derived(1, new BitSet()))) {
      byte[] bytes = codec.encode(value, Object.class);
      for (int length = 0; length < bytes.length; length++) {
        int cut = length;
        assertThatIOException().isThrownBy(() -> codec.decode(bytes, 0, cut, Object.class));
      }
    }
  }

  @Test
  void nestedListsCannotEachClaimTheWholeInput() throws IOException {
    byte[] two = codec.encode(new ArrayList<>(List.of(new ArrayList<>())), Object.class);
    // After the list's size come its elements' flags and type, and then the inner list's size.
    byte[] step = Arrays.copyOfRange(two, two.length - 3, two.length - 1);
    ByteBuffer bytes = ByteBuffer.allocate(100_000).put(two, 0, two.length - 4);
    for (int depth = 0; depth < 900; depth++) {
      bytes.put(new byte[] {-1, -1, 0x03}).put(step);
    }
    ByteBuffer deep = ByteBuffer.allocate(300_010).put(two, 0, two.length - 4);
    for (int depth = 0; depth < 100_000; depth++) {
      deep.put((byte) 1).put(step);
    }

    assertThat(allocatedBy(bytes.array())).isLessThan(MAX_ALLOCATION);
    assertThatIOException().isThrownBy(() -> Codecs.decode(codec, deep.array(), Object.class));
    ByteBuffer shallow =
        ByteBuffer.allocate(two.length + 3).put(two, 0, two.length - 1).put((byte) 1).put(step);
    assertThat(Codecs.decode(codec, shallow.array(), Object.class)).hasToString("[[[]]]");
  }

  @Test
  void typesThatForyKnowsByNumberAreRefused() throws IOException {
    Fory plain =
        Fory.builder()
            .withXlang(false)
            .withCompatible(false)
            .requireClassRegistration(false)
            .registerGuavaTypes(false)
            .withCodegen(false)
            .build();
    Runnable lambda = (Runnable & Serializable) () -> {};

    for (Object value :
        List.of(
            lambda,
            String.class,
            new ArrayBlockingQueue<>(1 << 20),
            new IOException(),
            new CopyOnWriteArrayList<>())) {
      assertThatIOException()
          .isThrownBy(() -> Codecs.decode(codec, framed(plain.serialize(value)), Object.class));
    }
    assertThat(Codecs.decode(codec, framed(plain.serialize("framed")), Object.class))
        .isEqualTo("framed");
  }

  /** Puts the format, Fory's version and an empty list of classes in front. */
  private byte[] framed(byte[] fory) throws IOException {
    return ByteBuffer.allocate(fory.length + 4)
        .put(codec.encode("", Object.class), 0, 4)
        .put(fory)
        .array();
  }

  record Outsider(int number) implements Serializable {}

  enum OutsideEnum {
    A
  }

  @Test
  void classOutsideTheAllowListIsNotEvenLoaded() throws IOException {
    Codec trusting = new DefaultCodec(new AllowedClasses(List.of("dev.molt")), Codecs.LOADER);
    List<String> asked = new CopyOnWriteArrayList<>();
    Codec strict = new DefaultCodec(Codecs.model(), recording(asked));

    for (Object outside :
        List.of(
            new Outsider(1),
            new Outsider[0],
            OutsideEnum.A,
            EnumSet.noneOf(OutsideEnum.class),
            new Plain())) {
      for (Object value :
          List.of(outside, new Model.Box<>(outside), new Model.Pair(outside, new BitSet()))) {
        byte[] bytes = trusting.encode(value, Object.class);
        assertThatIOException().isThrownBy(() -> Codecs.decode(strict, bytes, Object.class));
      }
    }
    assertThat(asked)
        .contains(Model.Box.class.getName())
        .noneMatch(name -> name.contains("DamagedBytesTest"));
  }

  static final class Plain {}

  record Open(@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Content content) {
    interface Content {}

    record Inside() implements Content {}
  }

  static final class Tripwire implements Open.Content {
    static {
      TRIPPED.add("initialised");
    }
  }

  private static final List<String> TRIPPED = new CopyOnWriteArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void jsonCannotNameAClassOutsideTheAllowList(int jackson) throws IOException {
    AllowedClasses allowed =
        new AllowedClasses(List.of(Model.class.getName(), Open.class.getName()));
    Codec json = Codecs.jackson(jackson, allowed, Codecs.LOADER);
    String text = new String(json.encode(new Open(new Open.Inside()), Object.class), UTF_8);
    String outside = DamagedBytesTest.class.getName() + "$Tripwire";
    String inside = Open.Inside.class.getName();

    for (String forged :
        List.of(
            text.replace(inside, outside),
            text.replace("@class\":\"" + inside, "@class\":\"" + outside))) {
      assertThat(forged).isNotEqualTo(text);
      assertThatIOException()
          .isThrownBy(() -> Codecs.decode(json, forged.getBytes(UTF_8), Object.class));
    }
    assertThat(TRIPPED).isEmpty();
  }

  private static ClassLoader recording(List<String> asked) {
    return new ClassLoader(Codecs.LOADER) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        asked.add(name);
        return super.loadClass(name, resolve);
      }
    };
  }

  private long allocatedBy(byte[] bytes) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      codec.decode(bytes, 0, bytes.length, Object.class);
    } catch (IOException e) {
      assertThat(e).hasNoCause().hasMessageNotContaining("OutOfMemory");
    }
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }

  @Test
  void valuesNameTheVersionOfForyThatWroteThem() {
    assertThat(ForyFormat.FORY_VERSION)
        .isEqualTo((short) Fory.class.getPackage().getImplementationVersion().hashCode());
  }
}
