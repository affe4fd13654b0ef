package dev.molt.spring.internal.actuator;

import dev.molt.Adapters;
import dev.molt.MoltCache;
import dev.molt.adapter.CacheEngine;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.CacheStats;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.util.ReflectionUtils;

/** Turns settings and figures into maps of plain values, which any JSON mapper and JMX can show. */
final class Reports {
  private Reports() {}

  static Map<String, Object> of(MoltCache<?, ?> cache) {
    CacheStats stats = cache.stats();
    Map<String, Long> events = new LinkedHashMap<>();
    for (CacheEvent event : CacheEvent.values()) {
      events.put(event.name().toLowerCase(Locale.ROOT), stats.count(event));
    }
    Map<String, Object> report = new LinkedHashMap<>();
    report.put("settings", fields(cache.settings()));
    CacheEngine engine = Adapters.engineOf(cache);
    report.put("switchedOff", engine.isOff());
    report.put("hitRatio", stats.hitRatio());
    report.put("whyItMisses", engine.missCauses().stream().map(Reports::fields).toList());
    report.put("loadTime", stats.loadTime().toString());
    report.put("encodedBytes", stats.encodedBytes());
    report.put("events", events);
    return report;
  }

  /** Leaves out what is null, which for a setting means off. */
  static Map<String, Object> fields(Record record) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      Object value = ReflectionUtils.invokeMethod(component.getAccessor(), record);
      if (value != null) {
        fields.put(component.getName(), plain(value));
      }
    }
    return fields;
  }

  private static Object plain(Object value) {
    if (value instanceof Record record) {
      return fields(record);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Reports::plain).toList();
    }
    return value instanceof Number || value instanceof Boolean ? value : value.toString();
  }
}
