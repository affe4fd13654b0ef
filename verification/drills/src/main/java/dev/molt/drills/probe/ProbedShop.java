package dev.molt.drills.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.shop.ShopApplication;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/**
 * The shop with its hooks, steered by lines on standard input: a shop whose request threads all
 * hang must still report. It ends with its input, so it never outlives the driver.
 *
 * <pre>{@code
 * shop.send("slow 200");
 * shop.awaitLine(ProbedShop.REPLY);
 * }</pre>
 */
public final class ProbedShop {
  /** Starts each reply, and sets it apart from the log. The first reply is the HTTP port. */
  public static final String REPLY = "probe> ";

  /** A response header: whether the request itself queried the database. */
  public static final String QUERIED = "Probe-Queried";

  /** A response header: nanoseconds in the catalogue outside the database, so in the cache. */
  public static final String CACHE_NANOS = "Probe-Cache-Nanos";

  /** Stands for the layout in a shop that has none of Molt's jars. */
  public static final String NO_MOLT = "without Molt";

  private static final boolean HAS_MOLT =
      ClassUtils.isPresent("dev.molt.Molt", null)
          || ProbedShop.class.getResource("/dev/molt/spring/MoltCacheManager.class") != null;

  private ProbedShop() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    try (ConfigurableApplicationContext shop =
        new SpringApplicationBuilder(ShopApplication.class, Hooks.class, IgnoredErrors.class)
            .run(args)) {
      System.out.println(REPLY + shop.getEnvironment().getProperty("local.server.port"));
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        System.out.println(REPLY + answer(shop, List.of(line.split(" ", -1))));
      }
    }
  }

  private static String answer(ApplicationContext shop, List<String> command)
      throws InterruptedException {
    QueryProbe queries = shop.getBean(Hooks.class).queries();
    switch (command.get(0)) {
      case "slow" -> queries.slowDown(Long.parseLong(command.get(1)));
      case "hold" -> queries.holdNext();
      case "await-held" -> queries.awaitHeld();
      case "release" -> queries.release();
      case "queries" -> {
        return queries.drain();
      }
      case "caching" -> {
        return shop.getBean(CacheManager.class).getClass().getSimpleName()
            + " "
            + (HAS_MOLT ? MoltProbe.layout(shop) : NO_MOLT);
      }
      case "unreadable" -> {
        return Long.toString(HAS_MOLT ? MoltProbe.unreadable(shop) : 0);
      }
      default -> throw new IllegalArgumentException("Unknown command: " + command);
    }
    return "ok";
  }
}
