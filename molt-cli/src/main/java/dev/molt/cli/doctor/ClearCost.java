package dev.molt.cli.doctor;

import dev.molt.cli.redis.Node;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScanCursor;
import java.util.ArrayList;
import java.util.List;

/**
 * How long one pass over all keys would take, estimated from timed slices of the key table.
 *
 * @param keysMillis one {@code KEYS}, during which the server answers nobody
 * @param scanMillis a whole {@code SCAN} of 1,000 keys a call, with its round trips from here
 */
record ClearCost(double keysMillis, double scanMillis) {
  private static final int SLICES = 40;
  private static final int SCAN_BATCH = 1000;

  /**
   * Both commands mostly wait for memory, but KEYS reads the table in order and SCAN jumps about in
   * it. Measured on Redis 7.0; DoctorMeasurement checks it on any other server.
   */
  private static final double SCAN_TO_KEYS = 4.5;

  static ClearCost estimate(Node node, long keys) {
    List<Double> microsPerKey = new ArrayList<>();
    List<Double> roundTrips = new ArrayList<>();
    for (int i = 0; i < SLICES; i++) {
      microsPerKey.add(
          timeSlice(node, keys <= Slices.KEYS_EACH ? ScanCursor.INITIAL : Slices.randomCursor()));
      long start = System.nanoTime();
      node.now();
      roundTrips.add((System.nanoTime() - start) / 1e6);
      Slices.pause();
    }
    double scanWork = lowerQuartile(microsPerKey) * keys / 1000;
    return new ClearCost(
        scanWork / SCAN_TO_KEYS,
        scanWork + Math.ceil((double) keys / SCAN_BATCH) * lowerQuartile(roundTrips));
  }

  /** Times a slice on the server's own clock, matching nothing, then repeats it to count it. */
  private static double timeSlice(Node node, ScanCursor cursor) {
    record Timed(
        RedisFuture<List<byte[]>> before, RedisFuture<?> scan, RedisFuture<List<byte[]>> after) {}
    Timed timed =
        node.together(
            redis ->
                new Timed(
                    redis.time(),
                    redis.scan(cursor, Slices.size().match("molt-doctor::*")),
                    redis.time()));
    node.await(timed.scan);
    long micros = Node.micros(node.await(timed.after)) - Node.micros(node.await(timed.before));
    int count = node.call(redis -> redis.scan(cursor, Slices.size())).getKeys().size();
    return (double) micros / Math.max(1, count);
  }

  /** Whatever else runs on the machine only adds time, so the faster readings are the true ones. */
  private static double lowerQuartile(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 4);
  }
}
