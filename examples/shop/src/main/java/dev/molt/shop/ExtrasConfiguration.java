package dev.molt.shop;

import dev.molt.spi.OnOutage;
import dev.molt.spring.MoltCustomizer;
import dev.molt.spring.ScopeResolver;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.web.servlet.LocaleResolver;
import org.springframework.web.servlet.i18n.AcceptHeaderLocaleResolver;

/** Molt's settings that need code. The rest are in {@code application-extras.properties}. */
@Configuration(proxyBeanMethods = false)
@Extra
class ExtrasConfiguration {

  /** Warm-up has no caller whose method it could run, so it needs a loader of its own. */
  @Bean
  MoltCustomizer productLoader(ProductRepository products) {
    return (name, cache) -> {
      if (name.equals("products")) {
        cache.bulkLoader(
            ids -> Map.copyOf(products.findViews(ids.stream().map(Long.class::cast).toList())));
      }
    };
  }

  /** While Redis is down, the database is kept for what customers cannot do without. */
  @Bean
  MoltCustomizer noRecommendationsInAnOutage() {
    return (name, cache) -> {
      if (name.equals("recommendations")) {
        cache.onOutage(OnOutage.FALLBACK).fallback(id -> List.of());
      }
    };
  }

  @Bean
  ScopeResolver requestLocale() {
    return name -> name.equals("locale") ? LocaleContextHolder.getLocale().toLanguageTag() : null;
  }

  /** A fixed list, or a client could make up a new cache entry with every request. */
  @Bean
  LocaleResolver localeResolver() {
    AcceptHeaderLocaleResolver resolver = new AcceptHeaderLocaleResolver();
    resolver.setSupportedLocales(List.of(Locale.ENGLISH, Locale.GERMAN, Locale.FRENCH));
    resolver.setDefaultLocale(Locale.ENGLISH);
    return resolver;
  }
}
