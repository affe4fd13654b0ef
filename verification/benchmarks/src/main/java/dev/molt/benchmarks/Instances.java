package dev.molt.benchmarks;

import org.jspecify.annotations.Nullable;

/** A contender's instances over one source: one that reads and, once needed, one that writes. */
final class Instances implements AutoCloseable {
  final Client reader;
  final Source source;
  final StaleReads staleReads;

  private final CacheSetup setup;
  private @Nullable Client writer;

  Instances(CacheSetup setup) {
    this.setup = setup;
    source = new Source(setup.value());
    staleReads = new StaleReads(setup.value().usualKeys);
    reader = Client.open(setup, source);
  }

  /** Returns the second instance, which has a context and connections of its own. */
  synchronized Client writer() {
    if (writer == null) {
      writer = Client.open(setup, source);
    }
    return writer;
  }

  /**
   * Changes the source, evicts through the second instance, and returns the evict's nanoseconds.
   */
  long change(int key) {
    Client evicting = writer();
    int version = source.change(key);
    long start = System.nanoTime();
    evicting.evict((long) key);
    long nanos = System.nanoTime() - start;
    staleReads.evicted(key, version);
    return nanos;
  }

  @Override
  public synchronized void close() {
    reader.close();
    if (writer != null) {
      writer.close();
    }
  }
}
