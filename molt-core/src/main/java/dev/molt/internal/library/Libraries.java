package dev.molt.internal.library;

import java.util.List;

/** The libraries that have special cases. */
public final class Libraries {
  public static final List<Library> ALL =
      List.of(
          Hibernate.PROXY,
          Hibernate.COLLECTION,
          new MyBatis(),
          new Google(),
          new Kotlin(),
          new Spring(),
          new Jooq());

  private static final ClassValue<Library> OWNERS =
      new ClassValue<>() {
        @Override
        protected Library computeValue(Class<?> type) {
          return ALL.stream().filter(library -> library.owns(type)).findFirst().orElse(any -> true);
        }
      };

  private Libraries() {}

  public static Library of(Class<?> type) {
    return OWNERS.get(type);
  }
}
