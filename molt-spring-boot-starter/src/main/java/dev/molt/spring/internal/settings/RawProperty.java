package dev.molt.spring.internal.settings;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.StringUtils;

/** A {@code molt} property in one source, with a list's indexed elements joined. */
final class RawProperty {
  private static final Pattern DOTTED = Pattern.compile("(?is)(molt\\..*?)(?:\\[(\\d{1,9})])?");
  private static final Pattern VARIABLE =
      Pattern.compile("(?is)(molt[._].*?)(?:[_\\[](\\d{1,9})[_\\]]?)?");

  private final String name;
  private final EnumerablePropertySource<?> source;
  private final TreeMap<Integer, String> namesByIndex = new TreeMap<>();

  private RawProperty(String name, EnumerablePropertySource<?> source) {
    this.name = name;
    this.source = source;
  }

  static List<RawProperty> in(EnumerablePropertySource<?> source) {
    Pattern pattern = source instanceof SystemEnvironmentPropertySource ? VARIABLE : DOTTED;
    Map<String, RawProperty> found = new LinkedHashMap<>();
    for (String fullName : source.getPropertyNames()) {
      Matcher parts = pattern.matcher(fullName);
      if (parts.matches()) {
        int index = parts.group(2) == null ? -1 : Integer.parseInt(parts.group(2));
        found
            .computeIfAbsent(parts.group(1), name -> new RawProperty(name, source))
            .namesByIndex
            .put(index, fullName);
      }
    }
    return List.copyOf(found.values());
  }

  String name() {
    return name;
  }

  /** Whether this is an environment variable, where an underscore stands for any separator. */
  boolean isVariable() {
    return source instanceof SystemEnvironmentPropertySource;
  }

  /** Returns the text with its placeholders unresolved. */
  String text() {
    return String.join(",", namesByIndex.values().stream().map(this::textOf).toList());
  }

  private String textOf(String fullName) {
    Object value = source.getProperty(fullName);
    return value instanceof Collection<?> elements
        ? StringUtils.collectionToCommaDelimitedString(elements)
        : Objects.toString(value, "");
  }

  /** Returns the start of a sentence about this property. */
  String describe() {
    Origin origin = OriginLookup.getOrigin(source, namesByIndex.firstEntry().getValue());
    return "Property '" + name + "' (from " + (origin == null ? source.getName() : origin) + ")";
  }
}
