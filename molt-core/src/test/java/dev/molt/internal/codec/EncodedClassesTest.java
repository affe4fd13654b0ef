package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spi.Codec;
import dev.molt.spi.UncacheableException;
import java.io.IOException;
import java.io.Serializable;
import java.rmi.MarshalledObject;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import javax.management.BadAttributeValueExpException;
import javax.naming.Reference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A process reads the classes that it has encoded, and no class that only Redis names. */
class EncodedClassesTest {
  record Known(int number) implements Serializable {}

  record Neighbour(int number) implements Serializable {}

  enum Level {
    LOW
  }

  static final class Unused {}

  interface Part {}

  record Sparse(Unused unused, Level level, Part part, List<Neighbour> none) {}

  enum Format {
    FORY,
    JDK,
    JACKSON_2,
    JACKSON_3;

    Codec codec(AllowedClasses allowed) {
      return switch (this) {
        case FORY, JDK -> new DefaultCodec(allowed, Codecs.LOADER);
        case JACKSON_2 -> Codecs.jackson(2, allowed, Codecs.LOADER);
        case JACKSON_3 -> Codecs.jackson(3, allowed, Codecs.LOADER);
      };
    }

    Codec fresh() {
      return codec(new AllowedClasses(List.of()));
    }

    Object holding(Object value) {
      return this == JDK ? List.of(value, new BitSet()) : value;
    }
  }

  @ParameterizedTest
  @EnumSource
  void classIsReadOnlyOnceThisProcessHasEncodedIt(Format format) throws IOException {
    Codec other = format.fresh();
    Codec own = format.fresh();
    Object known = format.holding(new Known(1));
    byte[] knownBytes = other.encode(known, Object.class);
    byte[] neighbourBytes = other.encode(format.holding(new Neighbour(1)), Object.class);
    assertThatIOException().isThrownBy(() -> Codecs.decode(own, knownBytes, Object.class));

    own.encode(format.holding(new Known(2)), Object.class);

    assertThat(Codecs.decode(own, knownBytes, Object.class)).isEqualTo(known);
    assertThatIOException().isThrownBy(() -> Codecs.decode(own, neighbourBytes, Object.class));
  }

  @ParameterizedTest
  @EnumSource
  void enumsArraysAndEmptyFieldsOfUnlistedClassesComeBack(Format format) throws IOException {
    Codec codec = format.fresh();
    for (Object part : List.of(new Sparse(null, null, null, List.of()), Level.LOW, new Known[0])) {
      Object value = format.holding(part);
      byte[] bytes = codec.encode(value, Object.class);
      Codecs.awaitCompilation();

      assertThat(Codecs.decode(codec, bytes, Object.class))
          .usingRecursiveComparison()
          .isEqualTo(value);
    }
  }

  @Test
  void valueThatHoldsAPrimitiveClassComesBack() throws IOException {
    List<Class<?>> types = List.of(int.class, long[].class, String.class);

    assertThat(Codecs.copy(Format.JDK.fresh(), types)).isEqualTo(types);
  }

  @ParameterizedTest
  @EnumSource
  void valueThatHoldsWhatIsNotDataAllowsNothing(Format format) {
    AllowedClasses allowed = new AllowedClasses(List.of());
    Object value = format.holding(List.of(new Known(1), Stream.of(1)));

    assertThatThrownBy(() -> format.codec(allowed).encode(value, Object.class))
        .isInstanceOf(UncacheableException.class);
    assertThat(allowed.allows(Known.class.getName())).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void dangerousClassIsNotAllowedByEncodingIt(Format format) throws IOException {
    AllowedClasses allowed = new AllowedClasses(List.of());
    Codec codec = format.codec(allowed);
    for (Object hazard :
        List.of(
            new MarshalledObject<>("a"),
            new Reference("a"),
            new BadAttributeValueExpException("a"),
            new Reference[0])) {
      assertThatThrownBy(() -> codec.encode(format.holding(hazard), Object.class))
          .isInstanceOf(UncacheableException.class)
          .hasMessageContaining("not safe to read");
      assertThat(allowed.allows(hazard.getClass().getName())).isFalse();
    }
  }
}
