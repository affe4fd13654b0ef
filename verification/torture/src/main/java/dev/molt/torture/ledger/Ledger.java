package dev.molt.torture.ledger;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.OptionalLong;

/**
 * The history of writes, in a file that every process maps into memory. It survives a killed
 * process, takes no lock that a paused one could hold, and does not grow with the run.
 *
 * <p>A fact is entered only after it has become true, and a read looks facts up before it starts.
 * So a delay can make the check more lenient, but never makes it report a false violation.
 */
@SuppressWarnings("EnumOrdinal") // The file lasts for one run, whose processes share one build.
public final class Ledger {
  /** How far a write has got. */
  public enum Stage {
    /** The statement has returned, so its invalidation may be on its way. */
    WRITTEN,
    COMMITTED,
    /** The call that wrote and invalidated has returned. */
    RETURNED,
    /** The invalidation was acknowledged, but perhaps by a deposed primary. */
    DOUBTFUL,
    ACKNOWLEDGED,
    /** The plain process wrote it, and its invalidation threw. */
    PLAIN_FAILED,
    /** The plain process's invalidation returned while there was a deposed primary. */
    PLAIN_DOUBTFUL,
    PLAIN_ACKNOWLEDGED
  }

  /** What the run tells the processes. Times are those of {@link #millis}. */
  public enum Signal {
    /** The port of a primary that may have a successor by now, or 0. */
    DEPOSED_PORT,
    DEPOSITIONS,
    KEYS_LOST_AT,
    /** The processes, one bit each, whose replies from Redis stall, and those that get none. */
    DELAYED,
    SILENCED,
    VIOLATIONS_TO_SHOW
  }

  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Each stage of a row has its newest version, and then the times of this many recent ones. */
  static final int RECENT = 64;

  private static final int TIME_BITS = 36;
  private static final int ORIGIN = 0;
  private static final int COUNTS = 1;
  private static final int SIGNALS = COUNTS + Count.values().length;
  private static final int ROWS = SIGNALS + Signal.values().length;
  private static final int STAGES = Stage.values().length;
  private static final int ARRIVALS = ROWS + Table.ROWS * STAGES * (1 + RECENT);

  private final ByteBuffer memory;

  /** Opens a file that is empty or that another process has opened. */
  public Ledger(Path file) {
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      long size = (long) Long.BYTES * (ARRIVALS + Arrivals.CELLS);
      memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, size);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // On Linux and macOS, all processes of a machine read the same monotonic clock.
    replace(ORIGIN, 0, System.nanoTime());
  }

  /** Returns the time since the ledger was created. */
  public long millis() {
    return (System.nanoTime() - get(ORIGIN)) / 1_000_000;
  }

  public void add(Count count, long amount) {
    var unused = (long) LONGS.getAndAdd(memory, (COUNTS + count.ordinal()) * Long.BYTES, amount);
  }

  public long count(Count count) {
    return get(COUNTS + count.ordinal());
  }

  /** Counts a violation, and describes the first few of each kind. */
  public void violation(Count promise, String description) {
    add(promise, 1);
    if (count(promise) <= signal(Signal.VIOLATIONS_TO_SHOW)) {
      System.err.printf("VIOLATION of %s: %s%n", promise, description);
    }
  }

  public void set(Signal signal, long value) {
    LONGS.setVolatile(memory, (SIGNALS + signal.ordinal()) * Long.BYTES, value);
  }

  public long signal(Signal signal) {
    return get(SIGNALS + signal.ordinal());
  }

  public void enter(Row row, Stage stage, long millis) {
    int cell = cell(row.id(), stage);
    raise(cell + 1 + (int) (row.version() % RECENT), row.version() << TIME_BITS | millis);
    raise(cell, row.version());
  }

  /** Returns the newest version of a row that has reached the stage. */
  public long newest(int id, Stage stage) {
    return get(cell(id, stage));
  }

  /** Returns a time by which a version newer than this one had reached the stage. */
  public OptionalLong supersededAt(Row row, Stage stage) {
    long earliest = Long.MAX_VALUE;
    for (int i = 1; i <= RECENT; i++) {
      long entry = get(cell(row.id(), stage) + i);
      if (entry >>> TIME_BITS > row.version()) {
        earliest = Math.min(earliest, entry & ((1L << TIME_BITS) - 1));
      }
    }
    return earliest == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(earliest);
  }

  /** Returns the record of when values reached Redis. */
  public Arrivals arrivals() {
    return new Arrivals(this, ARRIVALS);
  }

  private static int cell(int id, Stage stage) {
    return ROWS + (id * STAGES + stage.ordinal()) * (1 + RECENT);
  }

  private void raise(int index, long value) {
    long old = get(index);
    while (old < value && !replace(index, old, value)) {
      old = get(index);
    }
  }

  boolean replace(int index, long expected, long value) {
    return LONGS.compareAndSet(memory, index * Long.BYTES, expected, value);
  }

  long get(int index) {
    return (long) LONGS.getVolatile(memory, index * Long.BYTES);
  }
}
