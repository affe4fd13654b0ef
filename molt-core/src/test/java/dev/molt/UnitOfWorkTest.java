package dev.molt;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions on plain JDBC, with no Spring. */
class UnitOfWorkTest {
  private final Fleet fleet = new Fleet(Backend.STANDALONE);
  private final MoltCache<Object, String> names = fleet.cache();
  private final MoltCache<Object, String> elsewhere = fleet.cache();
  private Connection own;
  private Connection other;

  @BeforeEach
  void connect() throws SQLException {
    own = DriverManager.getConnection("jdbc:h2:mem:" + fleet.service);
    other = DriverManager.getConnection("jdbc:h2:mem:" + fleet.service);
    try (Statement statement = other.createStatement()) {
      statement.execute("create table names as select 'old' as name");
      statement.execute("alter table names alter column name varchar(20)");
    }
    own.setAutoCommit(false);
  }

  @AfterEach
  void close() throws SQLException {
    own.close();
    other.close();
    fleet.close();
  }

  private static String select(Connection connection) {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("select name from names")) {
      return row.next() ? row.getString(1) : null;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void update(Connection connection, String name) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement("update names set name = ?")) {
      statement.setString(1, name);
      statement.executeUpdate();
    }
  }

  /** Reads on another instance and thread, and returns when its fill has landed. */
  private String readElsewhere() {
    return fleet
        .start(
            () -> {
              String name = elsewhere.get(1, key -> select(other));
              Fleet.settle(elsewhere, 1);
              return name;
            })
        .join();
  }

  @Test
  void anEvictWaitsForTheCommitSoAReaderCannotRestoreTheOldRow() throws SQLException {
    try (UnitOfWork work = UnitOfWork.begin()) {
      update(own, "new");
      names.evict(1);
      assertThat(readElsewhere()).isEqualTo("old");
      assertThat(names.get(1, key -> select(own))).isEqualTo("new");
      assertThat(readElsewhere()).isEqualTo("old");
      own.commit();
      work.committed();
    }
    assertThat(readElsewhere()).isEqualTo("new");
  }

  @Test
  void aPutIsSeenByOthersOnlyAfterTheCommit() throws SQLException {
    try (UnitOfWork work = UnitOfWork.begin()) {
      update(own, "new");
      names.put(1, "new");
      assertThat(names.getIfPresent(1)).isEqualTo("new");
      assertThat(fleet.start(() -> elsewhere.getIfPresent(1)).join()).isNull();
      own.commit();
      work.committed();
    }
    assertThat(elsewhere.getIfPresent(1)).isEqualTo("new");
  }

  @Test
  void aUnitThatDoesNotCommitStoresNeitherItsPutsNorItsLoads() throws SQLException {
    try (UnitOfWork unused = UnitOfWork.begin()) {
      update(own, "uncommitted");
      names.put(1, "uncommitted");
      names.get(2, key -> select(own));
      own.rollback();
    }
    assertThat(names.getAll(List.of(1, 2), keys -> Map.of())).isEmpty();
  }

  @Test
  void aRollbackToASavepointDropsTheValuesSoFar() throws SQLException {
    try (UnitOfWork work = UnitOfWork.begin()) {
      Savepoint before = own.setSavepoint();
      update(own, "undone");
      names.put(1, "undone");
      own.rollback(before);
      work.rolledBackToSavepoint();
      own.commit();
      work.committed();
    }
    assertThat(readElsewhere()).isEqualTo("old");
  }

  @Test
  void aSnapshotFromBeforeAnEvictIsNotStored() throws SQLException {
    own.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    try (UnitOfWork unused = UnitOfWork.beginReadOnly()) {
      select(own);
      update(other, "new");
      fleet.start(() -> elsewhere.evictAsync(1).join()).join();
      assertThat(names.get(1, key -> select(own))).isEqualTo("old");
    }
    Fleet.settle(names, 1);
    assertThat(readElsewhere()).isEqualTo("new");
  }

  private String loadAndRollBack() {
    try (UnitOfWork unused = UnitOfWork.begin()) {
      update(own, "uncommitted");
      String name = select(own);
      own.rollback();
      return name;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"get", "getAsync", "getAll"})
  void aLoaderWhoseOwnTransactionRollsBackStoresNothing(String path) {
    String loaded =
        switch (path) {
          case "get" -> names.get(1, key -> loadAndRollBack());
          case "getAsync" -> names.getAsync(1, key -> completedFuture(loadAndRollBack())).join();
          default -> names.getAll(List.of(1), keys -> Map.of(1, loadAndRollBack())).get(1);
        };
    assertThat(loaded).isEqualTo("uncommitted");
    assertThat(names.getIfPresent(1)).isNull();
  }

  @Test
  void aUnitEndsOnItsOwnThreadAfterThoseInsideIt() {
    try (UnitOfWork outer = UnitOfWork.begin();
        UnitOfWork inner = UnitOfWork.begin()) {
      assertThatThrownBy(outer::committed).hasMessageContaining("after those inside it");
      inner.committed();
      assertThatThrownBy(inner::committed).hasMessage("This unit of work has ended.");
    }
  }
}
