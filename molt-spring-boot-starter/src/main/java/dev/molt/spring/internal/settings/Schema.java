package dev.molt.spring.internal.settings;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/** The settings that a record declares, found by any spelling of their names. */
final class Schema {
  /** A setting's name as the manual spells it, and its type. */
  record Setting(String name, Class<?> type) {}

  private final Map<String, Setting> byUniformName = new LinkedHashMap<>();

  Schema(Class<? extends Record> declaration) {
    add("", declaration);
  }

  private void add(String prefix, Class<?> declaration) {
    for (RecordComponent component : declaration.getRecordComponents()) {
      String name = prefix + DataObjectPropertyName.toDashedForm(component.getName());
      Class<?> type = component.getType();
      if (declaration.equals(type.getEnclosingClass()) && type.isRecord()) {
        add(name + ".", type);
      } else if (!type.isRecord() && type != Map.class) {
        byUniformName.put(uniform(name), new Setting(name, type));
      }
    }
  }

  @Nullable Setting find(String spelling) {
    return byUniformName.get(uniform(spelling));
  }

  List<String> names() {
    return byUniformName.values().stream().map(Setting::name).toList();
  }

  /** Drops what differs between spellings of one name: case and separators. */
  static String uniform(String name) {
    return name.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
  }
}
