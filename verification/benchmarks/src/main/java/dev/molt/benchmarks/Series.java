package dev.molt.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** One trial's samples, a round each, and the CPU time that Redis spent on them all. */
record Series(Trial trial, List<Sample> samples, double redisCpuSeconds) {
  /** The share of stray operations above which a series does not measure what it says. */
  private static final double TOLERANCE = 0.001;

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

  boolean valid() {
    return Math.max(strays(), errors()) <= TOLERANCE * sum(Sample::operations);
  }

  /** Says what was not as the load intends, if anything. */
  Optional<String> doubt() {
    if (strays() == 0 && errors() == 0) {
      return Optional.empty();
    }
    String intended =
        trial.access() == Access.MISS
            ? "one load"
            : contender() == Contender.NEAR ? "near hits" : "hits";
    return Optional.of(
        "%s (%s): of %s operations, %s were not %s and %s had a Redis error or timeout."
            .formatted(
                contender().label,
                trial.load(),
                Text.count(sum(Sample::operations)),
                Text.count(strays()),
                intended,
                Text.count(errors())));
  }

  private double errors() {
    return sum(sample -> sample.counts().errors());
  }

  private double strays() {
    if (trial.access() == Access.MISS) {
      return sum(sample -> Math.abs(sample.operations() - sample.counts().loads()));
    }
    return contender() == Contender.NEAR
        ? sum(sample -> Math.abs(sample.operations() - sample.counts().nearHits()))
        : sum(sample -> sample.counts().loads());
  }

  private double sum(ToDoubleFunction<Sample> figure) {
    return Arrays.stream(each(figure)).sum();
  }
}
