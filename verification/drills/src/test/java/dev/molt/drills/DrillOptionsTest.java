package dev.molt.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.ParameterException;

class DrillOptionsTest {
  @Test
  void withNoArgumentsAllSevenRunOnThePeerFirst() {
    DrillOptions options = DrillOptions.parse();
    assertThat(options.drills()).flatMap(Drill::numbers).containsOnly(1, 2, 3, 4, 5, 6, 7);
    assertThat(options.contenders()).startsWith(Contender.SPRING, Contender.MOLT);
  }

  @Test
  void listsAndNamesAreReadAsPeopleTypeThem() {
    DrillOptions options =
        DrillOptions.parse("7,", "2", "--on=Hardened, spring", "--report", "a=b.html");
    assertThat(options.drills()).flatMap(Drill::numbers).containsExactly(1, 2, 7);
    assertThat(options.contenders()).containsExactly(Contender.SPRING, Contender.HARDENED);
    assertThat(options.report).isEqualTo(Path.of("a=b.html"));
  }

  @ParameterizedTest
  @CsvSource({
    "10,1 to 9",
    "--fast,--fast",
    "--on,Missing required parameter",
    "--on=x,HARDENED",
    "--report=.,folder"
  })
  void badArgumentIsNamed(String argument, String message) {
    assertThatExceptionOfType(ParameterException.class)
        .isThrownBy(() -> DrillOptions.parse(argument))
        .withMessageContaining(message);
  }
}
