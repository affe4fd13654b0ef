package dev.molt.torture.ledger;

import static dev.molt.torture.ledger.MixedClaim.Reader.ANNOTATED;
import static dev.molt.torture.ledger.MixedClaim.Reader.BARE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.torture.ledger.Arrivals.Sender;
import dev.molt.torture.ledger.Ledger.Signal;
import dev.molt.torture.ledger.Ledger.Stage;
import dev.molt.torture.ledger.MixedClaim.Reader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules of the mixed mode: each exception excuses just what it states. */
class MixedClaimTest {
  private static final long WRITTEN_AT = 10_000;

  private Ledger ledger;
  private Row old = new Row(Table.PLAIN.id(1), 0, false);

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    ledger = new Ledger(Files.createFile(directory.resolve("ledger")));
  }

  @ParameterizedTest
  @EnumSource
  void aValueThatArrivedBeforeThePlainInvalidationIsAViolation(Sender sender) {
    store(sender);
    write(1, Stage.PLAIN_ACKNOWLEDGED);
    assertThat(read(ANNOTATED)).isEqualTo(Count.P8);
    assertThat(read(BARE)).isEqualTo(Count.P8);
    assertThat(read(Reader.PLAIN)).isEqualTo(Count.PLAIN_OLD);
  }

  @ParameterizedTest
  @EnumSource
  void aLateValueIsExcusedOnlyUntilTheNextInvalidation(Sender sender) {
    write(1, Stage.PLAIN_ACKNOWLEDGED);
    store(sender);
    assertThat(read(ANNOTATED)).isEqualTo(Count.OVERLAPPED);
    write(2, Stage.PLAIN_ACKNOWLEDGED);
    assertThat(read(ANNOTATED)).isEqualTo(Count.P8);
  }

  @Test
  void aValueWithNoAnswerMayArriveAtAnyTime() {
    ledger.arrivals().sending(old, Sender.MOLT);
    store(Sender.MOLT);
    write(1, Stage.PLAIN_ACKNOWLEDGED);
    write(2, Stage.PLAIN_ACKNOWLEDGED);
    assertThat(read(ANNOTATED)).isEqualTo(Count.OVERLAPPED);
  }

  @Test
  void noOverlapExcusesAValueThatMoltHasInvalidated() {
    write(1, Stage.PLAIN_ACKNOWLEDGED);
    write(2, Stage.ACKNOWLEDGED);
    store(Sender.MOLT);
    assertThat(read(ANNOTATED)).isEqualTo(Count.P2);
    assertThat(read(BARE)).isEqualTo(Count.P2);
  }

  @Test
  void onlyABareGetMayTakeThePlainProcesssLateBytes() {
    write(1, Stage.ACKNOWLEDGED);
    store(Sender.PLAIN);
    assertThat(read(BARE)).isEqualTo(Count.PLAIN_BYTES);
    assertThat(read(ANNOTATED)).isEqualTo(Count.P2);
    write(2, Stage.ACKNOWLEDGED);
    assertThat(read(BARE)).isEqualTo(Count.P2);
  }

  @Test
  void lostKeysExcuseOnlyABareGetOfThePlainProcesssBytes() {
    store(Sender.MOLT);
    write(1, Stage.ACKNOWLEDGED);
    ledger.set(Signal.KEYS_LOST_AT, WRITTEN_AT + 1);
    assertThat(read(BARE)).isEqualTo(Count.P3);
    old = new Row(Table.PLAIN.id(2), 0, false);
    store(Sender.PLAIN);
    write(1, Stage.ACKNOWLEDGED);
    assertThat(read(BARE)).isEqualTo(Count.PLAIN_BYTES);
    assertThat(read(ANNOTATED)).isEqualTo(Count.P3);
  }

  @Test
  void aFailedOrDoubtfulInvalidationHidesNoAcknowledgedOne() {
    store(Sender.MOLT);
    write(3, Stage.PLAIN_FAILED);
    assertThat(read(ANNOTATED)).isEqualTo(Count.PLAIN_LOST);
    write(2, Stage.PLAIN_DOUBTFUL);
    assertThat(read(ANNOTATED)).isEqualTo(Count.DEPOSED);
    write(1, Stage.PLAIN_ACKNOWLEDGED);
    assertThat(read(ANNOTATED)).isEqualTo(Count.P8);
  }

  @Test
  void aNearCacheHasNoTimeToHearOfThePlainProcess() {
    old = new Row(Table.NEAR.id(1), 0, false);
    store(Sender.MOLT);
    write(1, Stage.PLAIN_ACKNOWLEDGED);
    assertThat(read(ANNOTATED)).isEqualTo(Count.P8);
  }

  private void store(Sender sender) {
    ledger.arrivals().sending(old, sender);
    ledger.arrivals().arrived(old, sender);
  }

  private void write(long version, Stage last) {
    for (Stage stage : new Stage[] {Stage.WRITTEN, Stage.COMMITTED, last}) {
      ledger.enter(new Row(old.id(), version, false), stage, WRITTEN_AT);
    }
  }

  private Count read(Reader reader) {
    return read(reader, 5);
  }

  private Count read(Reader reader, long millisLater) {
    MixedClaim now = MixedClaim.of(ledger, old.id(), 0);
    Claim molts = now.claim();
    Claim later =
        new Claim(
            old.id(),
            WRITTEN_AT + millisLater,
            molts.committed(),
            molts.returned(),
            molts.doubtful(),
            molts.acknowledged(),
            0);
    return new MixedClaim(later, now.failed(), now.doubtful(), now.acknowledged())
        .verdict(ledger, old, reader, false);
  }
}
