package dev.molt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;

/**
 * An application that takes one command a line and answers it. It uses only what format 1's release
 * has.
 */
final class ReleasedInstance {
  private final Molt molt;

  ReleasedInstance(Molt molt) {
    this.molt = molt;
  }

  static MoltBuilder builder(String url) {
    return Molt.builder("shop")
        .redis(url)
        .readTimeout(Duration.ofSeconds(10))
        .writeTimeout(Duration.ofSeconds(10));
  }

  MoltCache<Object, String> rows() {
    return molt.<Object, String>cache(
            "rows", String.class, c -> c.scopes("tenant").tags(id -> List.of("row:" + id)))
        .scoped("tenant", "a");
  }

  MoltCache<Object, String> pages() {
    return molt.cache("pages", String.class);
  }

  /** Takes an action, and what the source holds now. */
  String run(String action, String source) {
    switch (action) {
      case "row" -> {
        return rows().get(1, id -> source);
      }
      case "page" -> {
        return pages().get("p", key -> rows().get(1, id -> source));
      }
      case "evict" -> rows().evict(1);
      case "put" -> rows().put(1, source);
      case "clear" -> molt.cache("rows", String.class).clear();
      case "clear-view" -> rows().clear();
      case "clear-scope" -> molt.clearScope("tenant", "a");
      case "tag" -> molt.invalidateTag("row:1");
      case "evict-page" -> pages().evict("p");
      default -> throw new IllegalArgumentException(action);
    }
    return "done";
  }

  public static void main(String[] args) {
    try (Molt molt = builder(args[0]).build()) {
      ReleasedInstance instance = new ReleasedInstance(molt);
      instance.rows();
      System.out.println(
          "answer " + Molt.class.getProtectionDomain().getCodeSource().getLocation());
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .map(line -> line.split(" ", 2))
          .forEach(words -> System.out.println("answer " + instance.run(words[0], words[1])));
    }
  }
}
