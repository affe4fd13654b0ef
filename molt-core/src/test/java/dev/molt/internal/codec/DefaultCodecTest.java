package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.reflect.TypeToken;
import dev.molt.internal.codec.Model.Box;
import dev.molt.internal.codec.Model.Dto;
import dev.molt.internal.codec.Model.Product;
import dev.molt.spi.Codec;
import dev.molt.spi.UncacheableException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.naming.Reference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.data.projection.SpelAwareProxyProjectionFactory;

class DefaultCodecTest {
  private static final Codec WRITER = Codecs.standard();
  private static final Codec READER = Codecs.standard();

  @ParameterizedTest
  @MethodSource("dev.molt.internal.codec.ValueCases#all")
  void valueComesBackExactlyInItsFormat(ValueCases.Case sample) throws IOException {
    byte[] bytes = WRITER.encode(sample.value(), Object.class);

    sample.verify(Codecs.decode(READER, bytes, Object.class));
    assertThat(bytes[0]).as("format").isEqualTo(sample.format());
  }

  @Test
  void valuesAreStillExactOnceForyHasCompiledItsCode() throws IOException {
    Codec compiled = Codecs.standard();
    for (ValueCases.Case sample : ValueCases.all()) {
      compiled.encode(sample.value(), Object.class);
    }

    Codecs.awaitCompilation();

    for (ValueCases.Case sample : ValueCases.all()) {
      byte[] bytes = compiled.encode(sample.value(), Object.class);
      assertThat(bytes[0]).as(sample.name()).isEqualTo(sample.format());
      sample.verify(Codecs.decode(compiled, bytes, Object.class));
    }
  }

  static Stream<Arguments> uncacheable() {
    Object projection =
        new SpelAwareProxyProjectionFactory()
            .createProjection(Model.Projection.class, Map.of("name", "secret"));
    return Stream.of(
        arguments("a proxy", projection),
        arguments("a lambda", (Supplier<String>) () -> "secret"),
        arguments("a lambda", (Supplier<String> & Serializable) () -> "secret"),
        arguments("a lambda", new TreeSet<>(Comparator.comparing(Dto::name))),
        arguments("a stream", Stream.of("secret")),
        arguments("an inner class", new Model.Finder().new Result()),
        arguments("a service or a live resource", new Model.PriceService()),
        arguments("a service or a live resource", new ByteArrayInputStream(new byte[1])),
        arguments("a service or a live resource", new CompletableFuture<>()),
        arguments("java.lang.Thread", new Thread(() -> {})),
        arguments("java.lang.Object", new Object()),
        arguments("a service or a live resource", new Handle()),
        arguments("not safe to read", new Reference("secret")),
        arguments("Cents.amount", new Model.Cents(1)),
        arguments("Base.id", new Model.DerivedWithHook(7)),
        arguments("WithTransientState.state", new Model.WithTransientState("secret")),
        arguments("ComparesTransient", new Model.ComparesTransient("secret")),
        arguments("Copy it into an ordinary collection", new HashMap<>(Map.of(1, 2)).entrySet()),
        arguments("nested too deeply", nested(100_000)));
  }

  /** It is Serializable, but a copy would have nothing to close. */
  static final class Handle implements AutoCloseable, Serializable {
    private static final long serialVersionUID = 1L;

    private final transient List<String> open = new ArrayList<>(List.of("secret"));

    @Override
    public void close() {
      open.clear();
    }
  }

  private static Object nested(int depth) {
    Object value = "secret";
    for (int i = 0; i < depth; i++) {
      value = new ArrayList<>(List.of(value));
    }
    return value;
  }

  @ParameterizedTest(name = "{index} {0}")
  @MethodSource("uncacheable")
  void whatCannotComeBackIsRefusedWithItsCauseAndNoData(String cause, Object value) {
    for (Object holder : List.of(value, new Box<>(List.of(value)))) {
      assertThatThrownBy(() -> WRITER.encode(holder, Object.class))
          .isInstanceOf(UncacheableException.class)
          .hasMessageContaining(cause)
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void subListIsStoredWithoutItsParent() throws IOException {
    List<Dto> rows =
        new ArrayList<>(IntStream.range(0, 10_000).mapToObj(i -> new Dto(i, "row" + i)).toList());
    List<Dto> two = rows.subList(5, 7);

    for (Object value :
        List.of(two, Collections.unmodifiableList(two), List.of(two, new BitSet()))) {
      assertThat(WRITER.encode(value, Object.class))
          .hasSizeLessThan(1000)
          .asString()
          .contains("row6")
          .doesNotContain("row7");
    }
  }

  @Test
  void tenFieldRecordIsSmall() throws IOException {
    assertThat(WRITER.encode(Product.number(1), Product.class)).hasSizeLessThan(170);
  }

  @Test
  void valueOfAnotherDeclaredTypeIsAMiss() throws IOException {
    byte[] list = WRITER.encode(List.of(new Dto(1, "a")), Object.class);

    assertThatIOException().isThrownBy(() -> Codecs.decode(READER, list, Product.class));
    assertThatIOException()
        .isThrownBy(() -> Codecs.decode(READER, list, new TypeToken<List<Product>>() {}.getType()));
  }

  @Test
  void listThatNeverHeldItsDeclaredTypeStillHits() throws IOException {
    Type longs = new TypeToken<List<Long>>() {}.getType();
    List<BigInteger> rows = List.of(BigInteger.ONE);

    assertThat(Codecs.decode(READER, WRITER.encode(rows, longs), longs)).isEqualTo(rows);
  }

  @Test
  void primitiveReturnTypeAcceptsItsBox() throws IOException {
    assertThat(Codecs.decode(READER, WRITER.encode(5L, long.class), long.class)).isEqualTo(5L);
  }

  @Test
  void interruptedThreadStillDecodes() throws IOException {
    Thread.currentThread().interrupt();
    try {
      assertThat(Codecs.copy(READER, Product.number(1))).isEqualTo(Product.number(1));
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void manyThreadsShareOneCodec() throws Exception {
    Codec codec = Codecs.standard();
    List<Callable<Boolean>> tasks = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      Product product = Product.number(i);
      tasks.add(() -> Codecs.copy(codec, product).equals(product));
    }
    ExecutorService threads = Executors.newFixedThreadPool(200);
    try {
      for (Future<Boolean> equal : threads.invokeAll(tasks)) {
        assertThat(equal.get()).isTrue();
      }
    } finally {
      threads.shutdown();
    }
  }
}
