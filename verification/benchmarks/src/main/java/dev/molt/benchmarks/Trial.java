package dev.molt.benchmarks;

/** One load on one cache, whose keys are 0 to {@code keys - 1}. */
record Trial(CacheSetup setup, Access access, int threads, int keys) {

  static Trial of(Contender contender, String url, Value value, Access access, int threads) {
    return new Trial(new CacheSetup(contender, url, value), access, threads, value.usualKeys);
  }

  /** A trial of an application with a stock manager of its own, through {@code @Cacheable}. */
  static Trial annotated(Contender contender, String url, Value value, Access access, int threads) {
    return of(contender, url, value, access, threads).withUsage(Usage.ANNOTATED);
  }

  Trial withKeys(int count) {
    return new Trial(setup, access, threads, count);
  }

  Trial withUsage(Usage usage) {
    return new Trial(
        new CacheSetup(setup.contender(), setup.url(), setup.value(), usage),
        access,
        threads,
        keys);
  }

  Trial withThreads(int count) {
    return new Trial(setup, access, count, keys);
  }

  /** Describes all but the contender. */
  String load() {
    return setup.value().label
        + ", "
        + threads
        + (threads == 1 ? " thread" : " threads")
        + (setup.contender().hasOwnManager() ? ", " + setup.usage().label() : "")
        + (access == Access.UNIFORM ? "" : ", " + access.label)
        + (keys == setup.value().usualKeys ? "" : ", " + Text.count(keys) + " keys");
  }
}
