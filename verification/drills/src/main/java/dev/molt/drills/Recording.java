package dev.molt.drills;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Everything that happened between two times, given in milliseconds since the epoch. */
record Recording(
    long start, long end, List<Call> calls, List<Query> queries, List<Period> periods) {

  /** A fault or another stretch of time worth marking. */
  record Period(String label, long from, long to) {}

  /** Returns the calls and queries that began in a stretch of time. */
  Recording between(long from, long to) {
    return new Recording(
        from,
        to,
        calls.stream().filter(call -> from <= call.sentAt() && call.sentAt() < to).toList(),
        queries.stream().filter(query -> from <= query.at() && query.at() < to).toList(),
        periods);
  }

  Recording only(Predicate<Call> kept) {
    return new Recording(start, end, calls.stream().filter(kept).toList(), queries, periods);
  }

  long count(Predicate<Call> counted) {
    return calls.stream().filter(counted).count();
  }

  /** Returns the share of reads answered with no query of their own, or NaN with no reads. */
  double hitPercent() {
    return 100.0 * count(Call::hit) / count(Call::read);
  }

  /** Returns the most queries that one instance had under way at once. */
  int peakQueries() {
    return queries.stream().mapToInt(Query::running).max().orElse(0);
  }

  /** Returns the longest time in which no read was sent, which only a starved driver allows. */
  long longestGapMillis() {
    long[] sent = calls.stream().filter(Call::read).mapToLong(Call::sentAt).sorted().toArray();
    return IntStream.range(1, sent.length).mapToLong(i -> sent[i] - sent[i - 1]).max().orElse(0);
  }

  /** Returns a percentile of the calls by the nearest rank, or NaN with no calls. */
  double percentile(double percent, ToDoubleFunction<Call> measure) {
    double[] sorted = calls.stream().mapToDouble(measure).sorted().toArray();
    return sorted.length == 0
        ? Double.NaN
        : sorted[(int) Math.ceil(percent / 100 * sorted.length) - 1];
  }
}
