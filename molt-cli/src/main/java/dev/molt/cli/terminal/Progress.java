package dev.molt.cli.terminal;

import java.util.concurrent.TimeUnit;

/** A bar on standard error, for a person who would otherwise wait in silence. */
public final class Progress implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Terminal terminal;
  private final long total;
  private long done;
  private long drawnAt = System.nanoTime();
  private int drawnWidth;

  /** A total of 0 is unknown. */
  public Progress(Terminal terminal, long total) {
    this.terminal = terminal;
    this.total = total;
  }

  public void advance(int keys) {
    done += keys;
    if (!terminal.interactive() || System.nanoTime() - drawnAt < REDRAW_NANOS) {
      return;
    }
    drawnAt = System.nanoTime();
    String line = "Scanned " + Text.count(done, "key");
    if (total > 0) {
      int percent = (int) Math.min(99, 100 * done / total);
      int filled = WIDTH * percent / 100;
      line =
          Text.format(
              "Scanning [%s%s] %2d%% of %s",
              "#".repeat(filled), "-".repeat(WIDTH - filled), percent, Text.count(total, "key"));
    }
    drawnWidth = line.length();
    terminal.err().append('\r').append(line).flush();
  }

  @Override
  public void close() {
    if (drawnWidth > 0) {
      terminal.err().append('\r').append(" ".repeat(drawnWidth)).append('\r').flush();
    }
  }
}
