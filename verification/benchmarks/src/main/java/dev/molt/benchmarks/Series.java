package dev.molt.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** One trial's samples, a round each, and the CPU time that Redis spent on them all. */
record Series(Trial trial, List<Sample> samples, double redisCpuSeconds) {
  /** The share of stray operations above which a series does not measure what it says. */
  static final double TOLERANCE = 0.001;

  Contender contender() {
    return trial.setup().contender();
  }

  double[] each(ToDoubleFunction<Sample> figure) {
    return samples.stream().mapToDouble(figure).toArray();
  }

  Spread spread(ToDoubleFunction<Sample> figure) {
    return Spread.of(each(figure));
  }

  /** Returns this series' throughput over the other's. */
  Spread over(Series other) {
    return Spread.ofRatios(each(Sample::perSecond), other.each(Sample::perSecond));
  }

  double clientMicros() {
    return sum(Sample::cpuSeconds) * 1e6 / sum(Sample::operations);
  }

  double redisMicros() {
    return redisCpuSeconds * 1e6 / sum(Sample::operations);
  }

  /** Returns whether the JIT compiler was at work for over a quarter of the median turn. */
  boolean stillCompiling() {
    return spread(sample -> sample.jitSeconds() / sample.seconds()).median() > 0.25;
  }

  double nearShare() {
    return nearHits() / sum(Sample::operations);
  }

  double evictsPerSecond() {
    return sum(Sample::evicts) / sum(Sample::seconds);
  }

  boolean valid() {
    return Math.max(strays(), errors()) <= TOLERANCE * sum(Sample::operations)
        && !hasForbiddenNearHits()
        && !lacksEvicts();
  }

  /** Says what was not as the load intends, if anything. */
  Optional<String> doubt() {
    List<String> doubts = new ArrayList<>();
    if (strays() > 0 || errors() > 0) {
      doubts.add(
          "of %s operations, %s were not %s and %s had a Redis error or timeout"
              .formatted(
                  Text.count(sum(Sample::operations)),
                  Text.count(strays()),
                  trial.access() == Access.MISS ? "one load" : "hits",
                  Text.count(errors())));
    }
    if (hasForbiddenNearHits()) {
      doubts.add(Text.count(nearHits()) + " reads were near hits, with the near cache off");
    }
    if (lacksEvicts()) {
      doubts.add("it had only " + Text.number(evictsPerSecond()) + " evicts a second");
    }
    return doubts.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s (%s): %s.".formatted(contender().label, trial.load(), String.join("; ", doubts)));
  }

  double sum(ToDoubleFunction<Sample> figure) {
    return Arrays.stream(each(figure)).sum();
  }

  private boolean hasForbiddenNearHits() {
    return !contender().hasNearCache() && nearHits() > 0;
  }

  private boolean lacksEvicts() {
    return trial.access() == Access.CHANGING && evictsPerSecond() < 0.8 * Changes.PER_SECOND;
  }

  private double nearHits() {
    return sum(sample -> sample.counts().nearHits());
  }

  private double errors() {
    return sum(sample -> sample.counts().errors());
  }

  private double strays() {
    if (trial.access() == Access.MISS) {
      return sum(sample -> Math.abs(sample.operations() - sample.counts().loads()));
    }
    // After an evict, a cache that does not share its loads may load once for each thread.
    return sum(sample -> Math.max(0, sample.counts().loads() - sample.evicts() * trial.threads()));
  }
}
