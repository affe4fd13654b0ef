package dev.molt.spring.internal.cache;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a call its values of the scopes and variants that one cache declares. */
public record Scopes(List<String> names, Resolver resolver) {
  /** Gives a name's value in a subscriber's context, or without one on this thread. */
  interface Resolver {
    @Nullable String ask(String name, @Nullable Map<Object, Object> context);
  }

  public Map<String, String> onThisThread() {
    return names.isEmpty() ? Map.of() : resolve(Map.of(), null);
  }

  /** What a subscriber's context says replaces what the calling thread said. */
  public Map<String, String> refine(
      Map<String, String> known, Supplier<Map<Object, Object>> subscriber) {
    Map<Object, Object> context = names.isEmpty() ? Map.of() : subscriber.get();
    return context.isEmpty() ? known : resolve(known, context);
  }

  private Map<String, String> resolve(
      Map<String, String> known, @Nullable Map<Object, Object> context) {
    Map<String, String> values = new HashMap<>(known);
    for (String name : names) {
      Optional.ofNullable(resolver.ask(name, context)).ifPresent(value -> values.put(name, value));
    }
    return values;
  }
}
