package dev.molt.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrillOptionsTest {
  @Test
  void withNoArgumentsAllSevenRunOnThePeerFirst() {
    DrillOptions options = DrillOptions.parse(List.of());
    assertThat(options.drills()).flatMap(Drill::numbers).containsOnly(1, 2, 3, 4, 5, 6, 7);
    assertThat(options.contenders()).startsWith(Contender.SPRING, Contender.MOLT);
  }

  @Test
  void listsAndNamesAreReadAsPeopleTypeThem() {
    DrillOptions options =
        DrillOptions.parse(List.of("7,", "2", "--on=Hardened, spring", "--report", "a=b.html"));
    assertThat(options.drills()).flatMap(Drill::numbers).containsExactly(1, 2, 7);
    assertThat(options.contenders()).containsExactly(Contender.SPRING, Contender.HARDENED);
    assertThat(options.report()).isEqualTo(Path.of("a=b.html"));
  }

  @ParameterizedTest
  @CsvSource({
    "8,1 to 7",
    "--fast,--fast",
    "--on,needs a value",
    "--on=x,hardened",
    "--report=.,folder"
  })
  void badArgumentIsNamed(String argument, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DrillOptions.parse(List.of(argument)))
        .withMessageContaining(message);
  }
}
