package dev.molt.spring.internal.settings;

import dev.molt.spring.internal.settings.MoltSettings.ForCache;
import dev.molt.spring.internal.settings.Schema.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/** Sorts the {@code molt.*} properties into global, default and per-cache settings. */
final class PropertyReader {
  private static final Pattern GROUP =
      Pattern.compile("(?is)molt.(?:(defaults|caches)(?:[._]|(?=\\[)))?(.*)");
  private static final Pattern BRACKETED = Pattern.compile("(?s)\\[(.+)]\\.(.+)");

  private final ConfigurableEnvironment environment;
  private final Schema globalSchema = new Schema(MoltProperties.class);
  private final Schema cacheSchema = new Schema(CacheProperties.class);
  private final Map<String, Given> global = new LinkedHashMap<>();
  private final Map<String, Given> defaults = new LinkedHashMap<>();
  private final List<ForCache> caches = new ArrayList<>();

  private final boolean strict;

  PropertyReader(ConfigurableEnvironment environment, boolean strict) {
    this.strict = strict;
    this.environment = environment;
  }

  MoltSettings read() {
    List<PropertySource<?>> weakestFirst = new ArrayList<>();
    environment.getPropertySources().forEach(weakestFirst::add);
    Collections.reverse(weakestFirst);
    for (int rank = 0; rank < weakestFirst.size(); rank++) {
      if (weakestFirst.get(rank) instanceof EnumerablePropertySource<?> source) {
        for (RawProperty property : RawProperty.in(source)) {
          sort(property, rank);
        }
      }
    }
    return new MoltSettings(global, defaults, caches);
  }

  private void sort(RawProperty property, int rank) {
    Matcher name = GROUP.matcher(property.name());
    if (!name.matches()) {
      return;
    }
    String rest = name.group(2);
    switch (Objects.toString(name.group(1), "").toLowerCase(Locale.ROOT)) {
      case "defaults" -> {
        if (!add(defaults, cacheSchema, rest, property)) {
          reject(property, "molt.defaults.", cacheSchema);
        }
      }
      case "caches" -> {
        if (!addForCache(rest, property, rank)) {
          reject(property, "molt.caches.<name>.", cacheSchema);
        }
      }
      default -> {
        // Others set MOLT_* variables too: Kubernetes for a service called molt, users for the CLI.
        if (!add(global, globalSchema, rest, property) && !property.isVariable()) {
          reject(property, "molt.defaults.* and molt.caches.*, and under molt.", globalSchema);
        }
      }
    }
  }

  private boolean add(Map<String, Given> group, Schema schema, String name, RawProperty property) {
    Setting setting = schema.find(name);
    if (setting != null) {
      group.put(setting.name(), new Given(setting, property, environment));
    }
    return setting != null;
  }

  /** A cache's name may hold separators, so the setting is the longest known name at the end. */
  private boolean addForCache(String rest, RawProperty property, int rank) {
    Matcher bracketed = BRACKETED.matcher(rest);
    if (bracketed.matches()) {
      return addForCache(bracketed.group(1), true, bracketed.group(2), property, rank);
    }
    for (int i = 1; i < rest.length(); i++) {
      boolean separator = rest.charAt(i) == '.' || (property.isVariable() && rest.charAt(i) == '_');
      if (separator
          && addForCache(rest.substring(0, i), false, rest.substring(i + 1), property, rank)) {
        return true;
      }
    }
    return false;
  }

  private boolean addForCache(
      String cache, boolean exact, String name, RawProperty property, int rank) {
    Setting setting = cacheSchema.find(name);
    if (setting != null) {
      caches.add(new ForCache(cache, exact, rank, new Given(setting, property, environment)));
    }
    return setting != null;
  }

  private void reject(RawProperty property, String prefix, Schema schema) {
    // An empty YAML section arrives as a property with no text.
    if (strict && !property.text().isBlank()) {
      throw new BadSettingException(
          "%s is not a Molt setting. Molt knows %s%s."
              .formatted(
                  property.describe(), prefix, "{" + String.join(", ", schema.names()) + "}"));
    }
  }
}
