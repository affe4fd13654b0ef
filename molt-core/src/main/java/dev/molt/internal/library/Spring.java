package dev.molt.internal.library;

import static dev.molt.internal.library.Reflection.call;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Spring's keys, its responses and pages, and the application's beans. */
final class Spring implements Library {
  private static final String DATA = "org.springframework.data.domain.";

  @Override
  public boolean owns(Class<?> type) {
    return type.getName().startsWith("org.springframework.") || isBean(type, new HashSet<>());
  }

  private static boolean isBean(Class<?> type, Set<Class<?>> seen) {
    return type.getName().equals("org.springframework.stereotype.Component")
        || Arrays.stream(type.getAnnotations())
            .map(Annotation::annotationType)
            .anyMatch(annotation -> seen.add(annotation) && isBean(annotation, seen));
  }

  @Override
  public @Nullable String objectionTo(Class<?> type) {
    return isBean(type, new HashSet<>())
        ? "a " + type.getName() + ", which is a service or a live resource. Cache its data."
        : null;
  }

  @Override
  public @Nullable KeyParts keyPartsOf(Object key) {
    return switch (key.getClass().getName()) {
      case "org.springframework.cache.interceptor.SimpleKey" ->
          KeyParts.of("args", (Object[]) call(key, "params"));
      case DATA + "PageRequest", "org.springframework.data.querydsl.QPageRequest" ->
          KeyParts.of(
              "page", call(key, "getPageNumber"), call(key, "getPageSize"), call(key, "getSort"));
      case DATA + "Unpaged" -> KeyParts.of("unpaged", call(key, "getSort"));
      case DATA + "Limit$Limited" -> KeyParts.of("limit", call(key, "max"));
      case DATA + "Limit$Unlimited" -> KeyParts.of("limit");
      case DATA + "Sort",
          DATA + "Sort$TypedSort",
          "org.springframework.data.jpa.domain.JpaSort",
          "org.springframework.data.querydsl.QSort" -> {
        List<Object> orders = new ArrayList<>();
        ((Iterable<?>) key).forEach(orders::add);
        yield new KeyParts("sort", orders, true);
      }
      case DATA + "Sort$Order", "org.springframework.data.jpa.domain.JpaSort$JpaOrder" ->
          KeyParts.of(
              "order",
              call(key, "getProperty"),
              ((Enum<?>) call(key, "getDirection")).name(),
              call(key, "isIgnoreCase"),
              ((Enum<?>) call(key, "getNullHandling")).name());
      default -> null;
    };
  }

  @Override
  public @Nullable Substitute substituteOf(Class<?> type) {
    return switch (type.getName()) {
      case "org.springframework.http.ResponseEntity" ->
          new Substitute(Spring::responseParts, Spring::response);
      case DATA + "Unpaged" ->
          new Substitute(value -> List.of(call(value, "getSort")), Spring::unpaged);
      default -> null;
    };
  }

  /** Uses only what is the same in Spring 6 and 7: the body, the status, then names and values. */
  private static List<?> responseParts(Object response) {
    List<Object> parts = new ArrayList<>();
    parts.add(call(response, "getBody"));
    parts.add(call(call(response, "getStatusCode"), "value"));
    BiConsumer<String, List<String>> add =
        (name, values) -> {
          parts.add(name);
          parts.add(new ArrayList<>(values));
        };
    call(call(response, "getHeaders"), "forEach", BiConsumer.class, add);
    return parts;
  }

  private static Object response(Class<?> type, List<?> parts) throws ReflectiveOperationException {
    Class<?> headersType = type.getMethod("getHeaders").getReturnType();
    Object headers = headersType.getConstructor().newInstance();
    for (int i = 2; i < parts.size(); i += 2) {
      headersType
          .getMethod("addAll", String.class, List.class)
          .invoke(headers, parts.get(i), parts.get(i + 1));
    }
    Object builder = type.getMethod("status", int.class).invoke(null, parts.get(1));
    call(builder, "headers", headersType, headers);
    return call(builder, "body", Object.class, parts.get(0));
  }

  /** Goes through the factory, which gives the shared instance for an unsorted request. */
  private static Object unpaged(Class<?> type, List<?> parts) throws ReflectiveOperationException {
    Class<?> pageable =
        Class.forName(type.getPackageName() + ".Pageable", false, type.getClassLoader());
    Class<?> sort = pageable.getMethod("getSort").getReturnType();
    return pageable.getMethod("unpaged", sort).invoke(null, parts.get(0));
  }
}
