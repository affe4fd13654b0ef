package dev.molt.torture.app;

import java.nio.file.Path;

/**
 * What a worker is told to run, as one line of its standard input.
 *
 * @param process the worker's place in the fleet, from 0
 */
public record Assignment(
    Subject subject,
    Mode mode,
    int process,
    long seed,
    String redisUrl,
    String jdbcUrl,
    Path ledger) {
  static Assignment parse(String line) {
    String[] fields = line.split(" ", 7);
    return new Assignment(
        Subject.valueOf(fields[0]),
        Mode.valueOf(fields[1]),
        Integer.parseInt(fields[2]),
        Long.parseLong(fields[3]),
        fields[4],
        fields[5],
        Path.of(fields[6]));
  }

  public Assignment forProcess(int place, long ownSeed) {
    return new Assignment(subject, mode, place, ownSeed, redisUrl, jdbcUrl, ledger);
  }

  /** Says whether this is the one process of a mixed fleet that runs without Molt. */
  boolean isPlainProcess() {
    return mode == Mode.MIXED && process == 0;
  }

  /**
   * Says whether the process also uses JPA, R2DBC and the outbox, which the controls have no need
   * of.
   */
  public boolean usesAllStacks() {
    return subject == Subject.MOLT && mode != Mode.MIXED;
  }

  /** A plain process's invalidations end no dependency, so a mixed fleet has no pages. */
  public boolean readsPages() {
    return mode != Mode.MIXED && (subject == Subject.MOLT || subject.concernsPages());
  }

  boolean hasMolt() {
    return subject != Subject.REDIS_CACHE_MANAGER && !isPlainProcess();
  }

  public String toLine() {
    return "%s %s %s %s %s %s %s"
        .formatted(subject.name(), mode.name(), process, seed, redisUrl, jdbcUrl, ledger);
  }
}
