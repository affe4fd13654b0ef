package dev.molt.spring.internal.settings;

import dev.molt.spi.SettingException;
import dev.molt.spring.internal.settings.Schema.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.PropertyResolver;

/**
 * A setting as one property gives it. The value is converted on use, so a property that another one
 * overrides cannot stop start-up.
 */
public final class Given {
  private final Setting setting;
  private final RawProperty property;
  private final PropertyResolver placeholders;

  Given(Setting setting, RawProperty property, PropertyResolver placeholders) {
    this.setting = setting;
    this.property = property;
    this.placeholders = placeholders;
  }

  /** Returns the setting's name as the manual spells it. */
  public String setting() {
    return setting.name();
  }

  /** Returns the value, which has the type that the setting declares. */
  public <T> T as(Class<T> type) {
    Object value = Conversions.convert(text(), setting.type());
    if (value == null) {
      throw rejected("must be " + Conversions.expected(setting.type()) + ".");
    }
    return type.cast(value);
  }

  /** Returns the value, or null if the property says {@code off}. */
  <T> @Nullable T orOff(Class<T> type) {
    return isOff() ? null : as(type);
  }

  boolean isOff() {
    return Conversions.isOff(text());
  }

  String[] elements() {
    List<?> elements = as(List.class);
    return elements.stream().map(Object::toString).toArray(String[]::new);
  }

  boolean isBlank() {
    return text().replace(",", "").isBlank();
  }

  /** Runs the step that hands the value to Molt, and names this property if Molt rejects it. */
  void applying(Runnable step) {
    try {
      step.run();
    } catch (SettingException e) {
      throw rejected(e.problem());
    }
  }

  /** Takes the rest of a sentence that begins with this property's name. */
  public BadSettingException rejected(String problem) {
    return new BadSettingException(property.describe() + " " + problem);
  }

  @SuppressWarnings("UnusedException") // Spring's message quotes the value.
  private String text() {
    try {
      return placeholders.resolveRequiredPlaceholders(property.text()).strip();
    } catch (IllegalArgumentException e) {
      throw rejected("has a ${...} placeholder that nothing resolves.");
    }
  }
}
