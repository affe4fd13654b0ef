package dev.molt.benchmarks;

import dev.molt.testkit.RedisServer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the sections share: the workers, one Redis, the report and the way of taking turns. */
final class Arena implements AutoCloseable {
  final Options options;
  final Workers workers;
  final Report report = new Report();
  final RedisServer redis = RedisServer.start();

  private final Set<CacheSetup> filled = new HashSet<>();
  private final long started = System.nanoTime();

  /** Bounds the length of a run. It starts with a full warm-up for each library. */
  private double warmUpSecondsLeft;

  Arena(Options options) {
    this.options = options;
    this.warmUpSecondsLeft = 6 * options.warmUp;
    this.workers = new Workers(options.jvmArguments);
  }

  static List<Trial> trials(
      List<Contender> contenders, String url, Value value, Access access, int threads) {
    return contenders.stream().map(each -> Trial.of(each, url, value, access, threads)).toList();
  }

  /** Compares contenders under one load on the shared Redis. */
  List<Series> compare(List<Contender> contenders, Value value, Access access, int threads) {
    return compare(
        trials(contenders, redis.url(), value, access, threads), List.of(redis), options.rounds);
  }

  List<Series> compare(List<Trial> trials, List<RedisServer> servers, int rounds) {
    return compare(trials, servers, new Turns(rounds, 0, options.seconds));
  }

  List<Series> compare(List<Trial> trials, List<RedisServer> servers, Turns turns) {
    fill(trials);
    warmUp(trials);
    return takeTurns(trials, servers, turns);
  }

  void fill(List<Trial> trials) {
    progress(trials.get(0).load());
    trials.stream()
        .filter(trial -> filled.add(trial.setup()))
        .forEach(trial -> workers.tell(Request.Task.FILL, trial));
  }

  /** Gives each trial one turn a round, with a rotating start. */
  List<Series> takeTurns(List<Trial> trials, List<RedisServer> servers, Turns turns) {
    List<List<Sample>> samples =
        Stream.<List<Sample>>generate(ArrayList::new).limit(trials.size()).toList();
    double[] redisCpu = new double[trials.size()];
    for (int round = 0; round < turns.rounds(); round++) {
      for (int turn = 0; turn < trials.size(); turn++) {
        int i = (round + turn) % trials.size();
        if (turns.leadIn() > 0) {
          workers.ask(new Request(Request.Task.RUN, trials.get(i), turns.leadIn()), Sample.class);
        }
        double before = cpuSeconds(servers);
        samples
            .get(i)
            .add(
                workers.ask(
                    new Request(Request.Task.RUN, trials.get(i), turns.seconds()), Sample.class));
        redisCpu[i] += cpuSeconds(servers) - before;
      }
    }
    return IntStream.range(0, trials.size())
        .mapToObj(i -> new Series(trials.get(i), samples.get(i), redisCpu[i]))
        .toList();
  }

  /** Saves up a full warm-up for each of so many trials, whose caches start in new contexts. */
  void allowWarmUp(int trials) {
    warmUpSecondsLeft = Math.max(warmUpSecondsLeft, trials * options.warmUp);
  }

  /** Gives all the same limit. Time that one load does not need is saved for later ones. */
  private void warmUp(List<Trial> trials) {
    warmUpSecondsLeft += trials.size() * options.warmUp / 4;
    double limit = Math.min(options.warmUp, warmUpSecondsLeft / trials.size());
    long start = System.nanoTime();
    warmUp(trials, limit);
    warmUpSecondsLeft = Math.max(0, warmUpSecondsLeft - (System.nanoTime() - start) / 1e9);
  }

  void warmUp(List<Trial> trials, double secondsEach) {
    trials.forEach(
        trial -> workers.ask(new Request(Request.Task.WARM_UP, trial, secondsEach), Boolean.class));
  }

  /** Closes the trials' caches, which must happen before their server ends. */
  void release(List<Trial> trials) {
    for (Trial trial : trials) {
      workers.tell(Request.Task.CLOSE, trial);
      filled.remove(trial.setup());
    }
  }

  void progress(String step) {
    System.err.printf(Locale.ROOT, "%4.0f s  %s%n", (System.nanoTime() - started) / 1e9, step);
  }

  static double cpuSeconds(List<RedisServer> servers) {
    return servers.stream()
        .map(server -> server.info("cpu"))
        .flatMap(cpu -> Stream.of(cpu.get("used_cpu_sys"), cpu.get("used_cpu_user")))
        .mapToDouble(Double::parseDouble)
        .sum();
  }

  @Override
  public void close() {
    try (redis) {
      workers.close();
    }
  }
}
