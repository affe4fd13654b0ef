package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.internal.LinkedTreeMap;
import dev.molt.spi.Codec;
import java.io.IOException;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kotlin.collections.MapsKt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Singletons in container fields, before and after Fory has compiled the class that holds them. */
class CompiledSingletonsTest {
  /** What Kotlin compiles an object that implements Map to. */
  public static final class NoAttributes extends AbstractMap<String, Object> {
    public static final NoAttributes INSTANCE = new NoAttributes();

    private NoAttributes() {}

    @Override
    public Set<Entry<String, Object>> entrySet() {
      return Set.of();
    }
  }

  public static final class Defaults extends AbstractList<String> {
    public static final Defaults INSTANCE = new Defaults();

    private Defaults() {}

    @Override
    public String get(int index) {
      return List.of("a").get(index);
    }

    @Override
    public int size() {
      return 1;
    }
  }

  public record WithMap(Map<String, Object> map) {}

  public record WithList(List<String> list) {}

  public record Nested(Map<String, Map<String, Object>> maps, List<List<String>> lists) {}

  public record Exact(NoAttributes map, Defaults list, LinkedTreeMap<String, Object> absent) {}

  static Stream<Object> holders() {
    return Stream.of(
        new WithMap(NoAttributes.INSTANCE),
        new WithList(Defaults.INSTANCE),
        new Nested(Map.of("a", NoAttributes.INSTANCE), List.of(Defaults.INSTANCE)),
        new Exact(NoAttributes.INSTANCE, Defaults.INSTANCE, null),
        new WithMap(MapsKt.emptyMap()),
        new WithMap(Collections.emptyMap()),
        new WithMap(Collections.singletonMap("a", kotlin.Unit.INSTANCE)),
        new WithMap(Map.of("a", Model.Colour.GREEN, "b", List.of(), "c", NoAttributes.INSTANCE)));
  }

  @ParameterizedTest
  @MethodSource("holders")
  void entryReadsTheSameWhetherOrNotItsClassIsCompiled(Object holder) throws IOException {
    Model.Dto shared = new Model.Dto(1, "a");
    for (Object value : List.of(holder, List.of(holder, shared, holder, shared))) {
      Codec codec = open();
      byte[] interpreted = codec.encode(value, Object.class);
      Codecs.awaitCompilation();
      byte[] compiled = codec.encode(value, Object.class);

      for (byte[] bytes : List.of(interpreted, compiled)) {
        assertThat(bytes[0]).isNotEqualTo(DefaultCodec.JDK);
        assertThat(Codecs.decode(codec, bytes, Object.class)).isEqualTo(value);
        assertThat(Codecs.decode(open(), bytes, Object.class)).isEqualTo(value);
      }
    }
  }

  @Test
  void singletonContainerStaysTheOnlyInstanceInEitherFormat() throws IOException {
    for (Object companion : List.of("Fory", new BitSet())) {
      List<Object> value =
          new ArrayList<>(
              List.of(new WithMap(NoAttributes.INSTANCE), Defaults.INSTANCE, companion));

      List<?> copy = (List<?>) Codecs.copy(open(), value);

      assertThat(((WithMap) copy.get(0)).map()).isSameAs(NoAttributes.INSTANCE);
      assertThat(copy.get(1)).isSameAs(Defaults.INSTANCE);
    }
  }

  private static Codec open() {
    return new DefaultCodec(
        new AllowedClasses(List.of("dev.molt.internal.codec", LinkedTreeMap.class.getName())),
        Codecs.LOADER);
  }
}
