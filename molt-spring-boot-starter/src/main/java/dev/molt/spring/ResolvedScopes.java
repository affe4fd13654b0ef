package dev.molt.spring;

import dev.molt.spi.CacheSettings;
import dev.molt.spring.internal.cache.Scopes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the application's resolvers for the scopes and variants that a cache declares. */
final class ResolvedScopes implements Scopes {
  private final List<String> names;
  private final Supplier<List<ScopeResolver>> resolvers;

  ResolvedScopes(CacheSettings settings, Supplier<List<ScopeResolver>> resolvers) {
    this.names = Stream.concat(settings.scopes().stream(), settings.variants().stream()).toList();
    this.resolvers = resolvers;
  }

  @Override
  public Map<String, String> onThisThread() {
    return names.isEmpty() ? Map.of() : resolve(Map.of(), ScopeResolver::resolve);
  }

  @Override
  public Map<String, String> refine(
      Map<String, String> known, Supplier<Map<Object, Object>> subscriber) {
    Map<Object, Object> context = names.isEmpty() ? Map.of() : subscriber.get();
    return context.isEmpty()
        ? known
        : resolve(known, (resolver, name) -> resolver.resolve(name, context));
  }

  private Map<String, String> resolve(
      Map<String, String> known, BiFunction<ScopeResolver, String, @Nullable String> ask) {
    Map<String, String> values = new HashMap<>(known);
    for (String name : names) {
      for (ScopeResolver resolver : resolvers.get()) {
        String value = ask.apply(resolver, name);
        if (value != null && !value.isBlank()) {
          values.put(name, value);
          break;
        }
      }
    }
    return values;
  }
}
