package dev.molt.spring.internal.existing;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.env.Environment;

/** The {@code spring.cache.*} properties that have a meaning for Molt. */
record SpringCacheProperties(
    @DefaultValue List<String> cacheNames,
    @DefaultValue Redis redis,
    @DefaultValue Caffeine caffeine) {

  record Redis(
      @Nullable Duration timeToLive,
      @DefaultValue("true") boolean cacheNullValues,
      @DefaultValue("") String keyPrefix,
      @DefaultValue("true") boolean useKeyPrefix) {}

  record Caffeine(@DefaultValue("") String spec) {
    private static final Pattern EXPIRY =
        Pattern.compile("expireAfter(?:Write|Access)\\s*=\\s*(\\w+)");

    /** Returns the shortest expiry in the spec. */
    @Nullable Duration ttl() {
      Matcher expiry = EXPIRY.matcher(spec);
      return expiry
          .results()
          .map(found -> DurationStyle.detectAndParse(found.group(1)))
          .min(Duration::compareTo)
          .orElse(null);
    }
  }

  static SpringCacheProperties read(Environment environment) {
    return Binder.get(environment).bindOrCreate("spring.cache", SpringCacheProperties.class);
  }
}
