package dev.molt.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** What a user would feel: the example shop's requests a second over HTTP. */
final class Shop {
  /** A web server gives the JIT compiler many times as much to do as a cache does. */
  private static final int WARM_UP_FACTOR = 8;

  private Shop() {}

  static void run(Arena arena) {
    Options options = arena.options;
    try (Servers servers = new Servers()) {
      List<Trial> trials =
          Stream.of(Contender.SHOP, Contender.SHOP_UNADOPTED)
              .map(
                  each -> Trial.of(each, servers.withAddedLatency(), Value.RECORD, Access.ZIPF, 16))
              .toList();
      arena.fill(trials);
      arena.warmUp(trials, WARM_UP_FACTOR * options.warmUp);
      List<Series> group =
          arena.takeTurns(
              trials,
              servers.all(),
              new Turns(options.rounds, 4 * options.seconds, 4 * options.seconds));
      arena.release(trials);

      Series molt = group.get(0);
      Series peer = group.get(1);
      Report report = arena.report;
      report.headline.ratio(
          "Defaults, the shop over HTTP, 0.5 ms added: %s requests a second, over RedisCacheManager's %s"
              .formatted(
                  Text.number(molt.spread(Sample::perSecond).median()),
                  Text.number(peer.spread(Sample::perSecond).median())),
          molt,
          peer,
          Target.NONE);
      report.bars.add("The shop over HTTP, 0.5 ms added", molt, peer);
      report.throughput("The shop over HTTP, 0.5 ms added", List.of(group));
      report.paragraph(
          "On Molt, "
              + Text.percent(molt.nearShare())
              + " of the requests were near hits. The client's CPU is that of the HTTP client, not the shop's.");
    }
  }
}
