package dev.molt.torture.app;

import java.nio.file.Path;

/**
 * What a worker is told to run, as one line of its standard input.
 *
 * @param autoEvict whether the application evicts nothing, and Molt watches its SQL
 * @param process the worker's place in the fleet, from 0
 */
public record Assignment(
    Subject subject,
    Mode mode,
    boolean autoEvict,
    int process,
    long seed,
    String redisUrl,
    String jdbcUrl,
    Path ledger) {
  static Assignment parse(String line) {
    String[] fields = line.split(" ", 8);
    return new Assignment(
        Subject.valueOf(fields[0]),
        Mode.valueOf(fields[1]),
        Boolean.parseBoolean(fields[2]),
        Integer.parseInt(fields[3]),
        Long.parseLong(fields[4]),
        fields[5],
        fields[6],
        Path.of(fields[7]));
  }

  public Assignment forProcess(int place, long ownSeed) {
    return new Assignment(subject, mode, autoEvict, place, ownSeed, redisUrl, jdbcUrl, ledger);
  }

  /** Says whether this is the one process of a mixed fleet that runs without Molt. */
  boolean isPlainProcess() {
    return mode == Mode.MIXED && process == 0;
  }

  /**
   * Says whether the process also uses JPA, the outbox, and R2DBC or with {@code auto-evict}
   * MyBatis. The controls need none of them.
   */
  public boolean usesAllStacks() {
    return subject == Subject.MOLT && mode != Mode.MIXED;
  }

  /** A plain process's invalidations end no dependency, so a mixed fleet has no pages. */
  public boolean readsPages() {
    return mode != Mode.MIXED
        && (subject == Subject.MOLT || (subject.concernsPages() && !autoEvict));
  }

  boolean hasMolt() {
    return subject != Subject.REDIS_CACHE_MANAGER && !isPlainProcess();
  }

  public String toLine() {
    return "%s %s %s %s %s %s %s %s"
        .formatted(
            subject.name(), mode.name(), autoEvict, process, seed, redisUrl, jdbcUrl, ledger);
  }
}
