package dev.molt.torture.app;

import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Ledger.Signal;
import dev.molt.torture.ledger.Ledger.Stage;
import dev.molt.torture.ledger.Row;
import dev.molt.torture.ledger.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Holds the outbox to its promise. Once the rows that were in it beside a version of an entity have
 * gone, that version's invalidation counts as acknowledged, even if its writer was killed.
 */
final class OutboxAudit {
  private final JdbcTemplate jdbc;
  private final Ledger ledger;
  private final Map<Integer, Long> seen = new HashMap<>();
  private final List<Row> awaited = new ArrayList<>();
  private Set<String> pending = Set.of();

  /**
   * The count of depositions before the awaited versions were written, or -1 if one was under way.
   */
  private long calmBefore = -1;

  private long calmSince = -1;

  OutboxAudit(BeanFactory beans) {
    jdbc = beans.getBean(JdbcTemplate.class);
    ledger = beans.getBean(Ledger.class);
  }

  void check() {
    if (!Collections.disjoint(pending, outbox())) {
      return;
    }
    // A deposed primary may have acknowledged them.
    boolean doubtful = calmBefore < 0 || calmBefore != calm();
    awaited.forEach(
        row -> ledger.enter(row, doubtful ? Stage.DOUBTFUL : Stage.ACKNOWLEDGED, ledger.millis()));
    ledger.add(Count.RELAYED, doubtful ? 0 : awaited.size());
    awaited.clear();

    calmBefore = calmSince;
    calmSince = calm();
    String sql = "select id, version from item where id between ? and ?";
    for (Row row :
        jdbc.query(
            sql,
            (one, number) -> new Row(one.getInt(1), one.getLong(2), false),
            Table.ENTITY.id(0),
            Table.ENTITY.id(Table.ROWS_EACH - 1))) {
      if (!Objects.equals(seen.put(row.id(), row.version()), row.version()) && row.version() > 0) {
        awaited.add(row);
      }
    }
    pending = outbox();
  }

  private long calm() {
    return ledger.signal(Signal.DEPOSED_PORT) == 0 ? ledger.signal(Signal.DEPOSITIONS) : -1;
  }

  private Set<String> outbox() {
    return new HashSet<>(jdbc.queryForList("select id from molt_outbox", String.class));
  }
}
