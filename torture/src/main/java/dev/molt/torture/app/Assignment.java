package dev.molt.torture.app;

import java.nio.file.Path;

/** What a worker is told to run, as one line of its standard input. */
public record Assignment(Subject subject, long seed, String redisUrl, String jdbcUrl, Path ledger) {
  static Assignment parse(String line) {
    String[] fields = line.split(" ", 5);
    return new Assignment(
        Subject.valueOf(fields[0]),
        Long.parseLong(fields[1]),
        fields[2],
        fields[3],
        Path.of(fields[4]));
  }

  public Assignment withSeed(long other) {
    return new Assignment(subject, other, redisUrl, jdbcUrl, ledger);
  }

  public String toLine() {
    return subject.name() + " " + seed + " " + redisUrl + " " + jdbcUrl + " " + ledger;
  }
}
