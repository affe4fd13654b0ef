package dev.molt.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.jdbc.Databases;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The database is the oracle. {@code docs/evidence/proof.md} has the long form. */
class OracleTest {
  private static final int MOST_SEEDS = 30;
  private static final long COMPARISONS = Long.getLong("oracle.comparisons", 5_000);

  @ParameterizedTest
  @MethodSource("dev.molt.jdbc.Databases#names")
  void everyCachedAnswerIsTheDatabasesOwn(String database) {
    Oracle oracle = new Oracle(Databases.urlOf(database), Databases.REDIS.url());
    long comparisons = 0;
    long hits = 0;
    for (long seed = Long.getLong("oracle.seed", 0); comparisons < COMPARISONS; seed++) {
      Map<String, Long> counts = oracle.apply(seed);
      comparisons += counts.get("comparisons");
      hits += counts.get("hits");
    }
    System.out.printf(
        "%s: no difference in %,d comparisons, of which %,d were hits%n",
        database, comparisons, hits);
    assertThat(hits).isGreaterThan(comparisons / 3);
  }

  @Test
  void everyMutantStillFitsTheSource() throws IOException {
    for (Mutant mutant : Mutant.all()) {
      assertThat(mutant.source()).contains(mutant.replacement());
    }
  }

  @ParameterizedTest
  @MethodSource("dev.molt.jdbc.oracle.Mutant#all")
  @EnabledIfSystemProperty(named = "oracle.mutants", matches = ".+")
  void theRemovalOfARuleIsCaught(Mutant mutant, @TempDir Path folder) throws Exception {
    Assumptions.assumeTrue(mutant.rule().matches(System.getProperty("oracle.mutants")));
    String database = mutant.rule().endsWith("(MariaDB)") ? "MariaDB" : "PostgreSQL";
    var oracle = mutant.oracle(folder, Databases.urlOf(database), Databases.REDIS.url());
    assertThatThrownBy(() -> LongStream.range(0, MOST_SEEDS).mapToObj(oracle).forEach(counts -> {}))
        .hasMessageContaining("from the database")
        .satisfies(difference -> System.out.println(mutant + ": " + difference.getMessage()));
  }
}
