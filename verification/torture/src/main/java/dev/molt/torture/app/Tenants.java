package dev.molt.torture.app;

import dev.molt.torture.ledger.Row;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tenant on whose behalf a thread is calling, and a locale at random. */
final class Tenants {
  private static final int TENANTS = 16;

  @SuppressWarnings("ThreadLocalUsage") // There is one of these beans in a context.
  private final ThreadLocal<String> current = new ThreadLocal<>();

  Row asOwnerOf(int id, Supplier<Row> call) {
    current.set("tenant" + id % TENANTS);
    try {
      return call.get();
    } finally {
      current.remove();
    }
  }

  @Nullable String resolve(String name) {
    return name.equals("tenant")
        ? current.get()
        : ThreadLocalRandom.current().nextBoolean() ? "de" : "en";
  }
}
