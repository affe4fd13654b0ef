package dev.molt.torture.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.torture.ledger.Ledger.Signal;
import dev.molt.torture.ledger.Ledger.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules of the checker: each exception excuses just what it states. */
class ClaimTest {
  private static final int PLAIN = Table.PLAIN.id(1);
  private static final int NEAR = Table.NEAR.id(1);
  private static final int BRIEF = Table.BRIEF.id(1);
  private static final long WRITTEN_AT = 10_000;

  private Ledger writer;
  private Ledger reader;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    Path file = Files.createFile(directory.resolve("ledger"));
    writer = new Ledger(file);
    reader = new Ledger(file);
  }

  @Test
  void anOldValueIsAViolationOnlyOnceItsInvalidationIsAcknowledged() {
    write(PLAIN, Stage.COMMITTED);
    assertThat(oldValue(PLAIN, 1)).isEqualTo(Count.NOT_YET_INVALIDATED);
    write(PLAIN, Stage.RETURNED);
    assertThat(oldValue(PLAIN, 1)).isEqualTo(Count.UNACKNOWLEDGED);
    write(PLAIN, Stage.ACKNOWLEDGED);
    assertThat(oldValue(PLAIN, 1)).isEqualTo(Count.P2);
    assertThat(claim(PLAIN, 1, 0).verdict(reader, new Row(PLAIN, 1, false), false))
        .isEqualTo(Count.CURRENT);
  }

  @Test
  void aProcessMustSeeItsOwnWriteWithNoAcknowledgement() {
    write(PLAIN, Stage.COMMITTED, Stage.RETURNED);
    write(NEAR, Stage.COMMITTED, Stage.RETURNED, Stage.ACKNOWLEDGED);
    assertThat(claim(PLAIN, 1, 1).verdict(reader, old(PLAIN), false)).isEqualTo(Count.P2);
    assertThat(claim(NEAR, 1, 1).verdict(reader, old(NEAR), false)).isEqualTo(Count.P2);
  }

  @Test
  void anOldValueAfterKeysWereLostBreaksP3() {
    write(PLAIN, Stage.COMMITTED, Stage.ACKNOWLEDGED);
    writer.set(Signal.KEYS_LOST_AT, WRITTEN_AT - 1);
    assertThat(oldValue(PLAIN, 5)).isEqualTo(Count.P2);
    writer.set(Signal.KEYS_LOST_AT, WRITTEN_AT + 1);
    assertThat(oldValue(PLAIN, 5)).isEqualTo(Count.P3);
  }

  @Test
  void aDeposedPrimaryExcusesOnlyItsOwnClients() {
    write(PLAIN, Stage.COMMITTED, Stage.DOUBTFUL);
    assertThat(oldValue(PLAIN, 1)).isEqualTo(Count.DEPOSED);
    writer.enter(new Row(PLAIN, 2, false), Stage.ACKNOWLEDGED, WRITTEN_AT);
    assertThat(oldValue(PLAIN, 1)).isEqualTo(Count.P2);
    assertThat(claim(PLAIN, 1, 0).verdict(reader, old(PLAIN), true)).isEqualTo(Count.DEPOSED);
  }

  @Test
  void aNearCacheHasNoExcuse() {
    write(NEAR, Stage.COMMITTED, Stage.ACKNOWLEDGED);
    assertThat(oldValue(NEAR, 1)).isEqualTo(Count.P2);
  }

  @Test
  void nothingExcusesAValuePastItsTtl() {
    write(BRIEF, Stage.COMMITTED, Stage.DOUBTFUL);
    long limit = Table.BRIEF.ttl().toMillis() + Claim.CLOCK_MILLIS;
    assertThat(claim(BRIEF, limit, 0).verdict(reader, old(BRIEF), true)).isEqualTo(Count.DEPOSED);
    assertThat(claim(BRIEF, limit + 1, 0).verdict(reader, old(BRIEF), true)).isEqualTo(Count.P7);
  }

  @Test
  void anUncommittedValueAndAnotherRowsValueAreViolations() {
    Claim claim = claim(PLAIN, 0, 0);
    assertThat(claim.verdict(reader, new Row(PLAIN, 1, true), true)).isEqualTo(Count.P2);
    assertThat(claim.verdict(reader, old(NEAR), true)).isEqualTo(Count.OTHER);
  }

  private void write(int id, Stage... stages) {
    for (Stage stage : stages) {
      writer.enter(new Row(id, 1, false), stage, WRITTEN_AT);
    }
  }

  private Count oldValue(int id, long millisLater) {
    return claim(id, millisLater, 0).verdict(reader, old(id), false);
  }

  private Claim claim(int id, long millisLater, long own) {
    Claim now = Claim.of(reader, id, own);
    return new Claim(
        id,
        WRITTEN_AT + millisLater,
        now.committed(),
        now.returned(),
        now.doubtful(),
        now.acknowledged(),
        own);
  }

  private static Row old(int id) {
    return new Row(id, 0, false);
  }
}
