package dev.molt.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.reflect.TypeToken;
import dev.molt.internal.codec.Model.Box;
import dev.molt.internal.codec.Model.Colour;
import dev.molt.internal.codec.Model.Dto;
import dev.molt.internal.codec.Model.Product;
import dev.molt.spi.Codec;
import dev.molt.spi.UncacheableException;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonCodecTest {
  private static final AllowedClasses ALLOWED =
      new AllowedClasses(List.of("dev.molt.internal.codec"));
  private static final Map<Integer, Codec> CODECS =
      Map.of(
          2,
          Codecs.jackson(2, ALLOWED, Codecs.LOADER),
          3,
          Codecs.jackson(3, ALLOWED, Codecs.LOADER));

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes({@JsonSubTypes.Type(Cat.class), @JsonSubTypes.Type(Dog.class)})
  sealed interface Animal {}

  record Cat(int lives) implements Animal {}

  record Dog(String name) implements Animal {}

  record Login(String user, @JsonIgnore String password) {}

  @ParameterizedTest
  @CsvSource({"2,2", "3,3", "2,3", "3,2"})
  void eitherJacksonReadsWhatEitherWrote(int writer, int reader) throws IOException {
    ZonedDateTime secondPass =
        LocalDateTime.of(2024, 11, 3, 1, 30)
            .atZone(ZoneId.of("America/New_York"))
            .withLaterOffsetAtOverlap();
    for (Object value :
        List.of(
            1L,
            "a\"",
            new BigDecimal("1.50"),
            Colour.GREEN,
            secondPass,
            secondPass.toOffsetDateTime(),
            LocalDate.of(2024, 2, 29),
            Duration.ofNanos(1),
            Product.number(1),
            List.of(),
            List.of(1L, 2L),
            List.of(Product.number(1)),
            Map.of(1L, new Dto(1, "a")),
            new long[] {1},
            new Dto[] {new Dto(1, "a")},
            new Cat(9))) {
      byte[] bytes = CODECS.get(writer).encode(value, Object.class);
      assertThat(Codecs.decode(CODECS.get(reader), bytes, Object.class)).isEqualTo(value);
    }
    Map<Object, Type> declared =
        Map.of(
            new Box<>(Map.of(1L, List.of(2L))),
            new TypeToken<Box<Map<Long, List<Long>>>>() {}.getType(),
            List.of(new Cat(9), new Dog("Rex")),
            new TypeToken<List<Animal>>() {}.getType(),
            List.of(new Box<>(secondPass)),
            new TypeToken<List<Box<ZonedDateTime>>>() {}.getType());
    for (Map.Entry<Object, Type> sample : declared.entrySet()) {
      byte[] bytes = CODECS.get(writer).encode(sample.getKey(), sample.getValue());
      assertThat(Codecs.decode(CODECS.get(reader), bytes, sample.getValue()))
          .isEqualTo(sample.getKey());
      assertThatIOException()
          .isThrownBy(() -> Codecs.decode(CODECS.get(reader), bytes, Object.class));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void classWithoutAccessorsAndTheOrderOfASetAreKept(int jackson) throws IOException {
    Set<Integer> ordered = new LinkedHashSet<>(List.of(3, 1, 2));

    assertThat(Codecs.copy(CODECS.get(jackson), ordered)).hasToString("[3, 1, 2]");
    assertThat(Codecs.copy(CODECS.get(jackson), new TreeSet<>(ordered)))
        .isInstanceOf(TreeSet.class);
    assertThat(Codecs.copy(CODECS.get(jackson), Model.Node.chain(3)))
        .usingRecursiveComparison()
        .isEqualTo(Model.Node.chain(3));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void whatJsonWouldChangeIsRefused(int jackson) {
    Stream<String> stream = Stream.of("secret");
    for (Object value :
        List.of(
            new Box<>(1L),
            new Box<>(new Dto(1, "secret")),
            Map.of("a", 1L, "b", "secret"),
            new Login("ann", "secret"),
            Model.Node.cycle(),
            new Box<>(stream))) {
      assertThatThrownBy(() -> CODECS.get(jackson).encode(value, Object.class))
          .isInstanceOf(UncacheableException.class)
          .hasMessageNotContaining("secret");
    }
    assertThat(stream).containsExactly("secret");
  }

  @Test
  void storedBytesAreOneJsonObject() throws IOException {
    byte[] bytes = CODECS.get(3).encode(new Dto(1, "a"), Dto.class);

    assertThat(new ObjectMapper().readTree(new String(bytes, UTF_8)).get("value"))
        .hasToString("{\"id\":1,\"name\":\"a\"}");
  }

  @Test
  void usesTheJacksonThatIsThereAndNamesTheDependencyIfNoneIs() throws Exception {
    assertThat(createWithout("tools/jackson")).isEqualTo("json");
    assertThat(createWithout("fasterxml/jackson/core/jackson-databind")).isEqualTo("json");
    assertThatThrownBy(() -> createWithout("jackson"))
        .cause()
        .hasMessageContainingAll("'codec'", "jackson-databind");
  }

  private static Object createWithout(String jars) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.replace(File.separatorChar, '/').contains(jars)) {
        urls.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Class<?> allowed = loader.loadClass(AllowedClasses.class.getName());
      Object codec =
          loader
              .loadClass(JsonCodec.class.getName())
              .getMethod("create", allowed, ClassLoader.class)
              .invoke(
                  null, allowed.getConstructor(Collection.class).newInstance(List.of()), loader);
      return codec.getClass().getMethod("name").invoke(codec);
    }
  }
}
