package dev.molt.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.molt.cli.stored.PlainValue;
import dev.molt.cli.stored.Service;
import dev.molt.cli.stored.StoredDependency;
import dev.molt.cli.stored.StoredValue;
import dev.molt.cli.stored.Verdict;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code molt inspect} found of a key in one layout.
 *
 * @param redisKey Molt's entry or voucher, if it exists
 * @param bytes the size of that
 * @param values the values inside Molt's entry
 * @param dependencies what the entry was built from
 * @param plain what the plain key holds, if anything
 * @param other what was found in the other layout, if the name is in both
 */
record Inspection(
    CacheLayout layout,
    @Nullable Service service,
    @Nullable String cache,
    Verdict.State state,
    String reason,
    @Nullable String redisKey,
    int bytes,
    List<StoredValue> values,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<StoredDependency> dependencies,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String plainKey,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable PlainValue plain,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Inspection other,
    List<String> notes)
    implements Report {

  Inspection with(@Nullable Inspection second, List<String> remarks) {
    return new Inspection(
        layout,
        service,
        cache,
        state,
        reason,
        redisKey,
        bytes,
        values,
        dependencies,
        plainKey,
        plain,
        second,
        remarks);
  }

  @Override
  public Exit exit() {
    return Exit.doneIf(state == Verdict.State.VALID);
  }

  @Override
  public List<String> lines() {
    List<String> lines = new ArrayList<>(Text.table(rows()));
    if (other != null) {
      lines.add("");
      lines.addAll(other.lines());
    }
    lines.addAll(notes);
    return lines;
  }

  private List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        plainKey == null
            ? List.of("Cache", "'" + cache + "' of " + service)
            : List.of("Plain key", plainKey));
    rows.add(List.of("State", state + ": " + reason));
    if (redisKey != null && plainKey != null && values.isEmpty()) {
      rows.add(List.of("Voucher", redisKey));
    } else if (redisKey != null) {
      rows.add(List.of("Redis key", redisKey));
      rows.add(List.of("Size", Text.size(bytes)));
    }
    for (StoredValue value : values) {
      if (values.size() > 1) {
        rows.add(List.of("", ""));
      }
      rows.addAll(value.rows());
    }
    if (plain != null) {
      rows.addAll(plain.rows());
    }
    dependencies.forEach(dependency -> rows.add(dependency.row()));
    return rows;
  }
}
