package dev.molt.cli.redis;

import dev.molt.cli.terminal.Progress;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Walks the keys of all primaries in small steps, at a limited rate. */
public final class Scan {
  public static final int DEFAULT_RATE = 100_000;

  private static final int STEP = 250;

  /** Receives the matches of each step, which may be none. */
  public interface Visitor {
    /** Returns whether to go on. */
    boolean visit(Node node, List<byte[]> keys);
  }

  private final Redis redis;
  private final Terminal terminal;
  private final int rate;

  /** The rate counts the keys looked at each second, whether or not they match. */
  public Scan(Redis redis, Terminal terminal, int rate) {
    this.redis = redis;
    this.terminal = terminal;
    this.rate = rate;
  }

  public void run(String glob, Visitor visitor) {
    run(Text.bytes(glob), visitor);
  }

  public void run(byte[] glob, Visitor visitor) {
    int step = Math.min(STEP, rate);
    ScanArgs arguments = new ScanArgs().match(glob).limit(step);
    try (Progress progress = new Progress(terminal, size())) {
      for (Node node : redis.primaries()) {
        ScanCursor cursor = ScanCursor.INITIAL;
        while (!cursor.isFinished()) {
          long next = System.nanoTime() + TimeUnit.SECONDS.toNanos(step) / rate;
          ScanCursor from = cursor;
          KeyScanCursor<byte[]> page = node.call(commands -> commands.scan(from, arguments));
          if (!visitor.visit(node, page.getKeys())) {
            return;
          }
          cursor = page;
          progress.advance(step);
          while (!cursor.isFinished() && next - System.nanoTime() > 0) {
            LockSupport.parkNanos(next - System.nanoTime());
          }
        }
      }
    }
  }

  /** Returns the number of keys for the progress bar, or 0 if Redis does not tell. */
  private long size() {
    return Refusal.ifAllowed(
            () ->
                redis.primaries().stream()
                    .mapToLong(node -> node.call(RedisAsyncCommands::dbsize))
                    .sum())
        .orElse(0L);
  }
}
