package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.Codec;
import java.io.IOException;
import java.io.InputStream;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Bytes as a release wrote them. If one no longer reads, that release's entries are all misses
 * after an upgrade. A new version of Fory does that to its two files: replace them, and say so in
 * the changelog.
 */
class StoredValuesTest {
  static final Map<String, Object> VALUES =
      Map.of(
          "fory-tree.bin", List.of(Model.Product.number(1)),
          "fory-graph.bin", Model.Node.cycle(),
          "jdk.bin", new Model.Pair(Model.Node.cycle(), BitSet.valueOf(new long[] {5})),
          "product.json", Model.Product.number(1));

  @ParameterizedTest
  @ValueSource(strings = {"fory-tree.bin", "fory-graph.bin", "jdk.bin", "product.json"})
  void storedValueStillReads(String file) throws IOException {
    Codec codec =
        file.endsWith(".json")
            ? JsonCodec.create(Codecs.model(), Codecs.LOADER)
            : Codecs.standard();
    try (InputStream in = StoredValuesTest.class.getResourceAsStream(file)) {
      assertThat(Codecs.decode(codec, in.readAllBytes(), Object.class))
          .usingRecursiveComparison()
          .isEqualTo(VALUES.get(file));
    }
  }
}
