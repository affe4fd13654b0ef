package dev.molt.benchmarks;

/** One load on one cache, whose keys are 0 to {@code keys - 1}. */
record Trial(CacheSetup setup, Access access, int threads, int keys) {

  static Trial of(Contender contender, String url, Value value, Access access, int threads) {
    return new Trial(new CacheSetup(contender, url, value), access, threads, value.usualKeys);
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
        + (Contender.ONE_APPLICATION.contains(setup.contender())
            ? ", " + setup.usage().label()
            : "")
        + (access == Access.UNIFORM ? "" : ", " + access.label)
        + (keys == setup.value().usualKeys ? "" : ", " + Text.count(keys) + " keys");
  }
}
