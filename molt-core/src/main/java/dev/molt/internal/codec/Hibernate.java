package dev.molt.internal.codec;

/** Looks at Hibernate's proxies and lazy collections without loading them or depending on it. */
final class Hibernate {
  private enum Kind {
    PROXY,
    COLLECTION,
    OTHER
  }

  private static final ClassValue<Kind> KINDS =
      new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
          if (Reflection.isA(type, "org.hibernate.proxy.HibernateProxy")) {
            return Kind.PROXY;
          }
          return Reflection.isA(type, "org.hibernate.collection.spi.PersistentCollection")
              ? Kind.COLLECTION
              : Kind.OTHER;
        }
      };

  private Hibernate() {}

  static boolean isLazy(Class<?> type) {
    return KINDS.get(type) != Kind.OTHER;
  }

  /** Returns whether using the value would run SQL. */
  static boolean isUnloaded(Object value) {
    return switch (KINDS.get(value.getClass())) {
      case PROXY -> (Boolean) Reflection.call(initializer(value), "isUninitialized");
      case COLLECTION -> !(Boolean) Reflection.call(value, "wasInitialized");
      case OTHER -> false;
    };
  }

  /** Returns the entity behind a loaded proxy, and any other value as it is. */
  static Object unwrap(Object loaded) {
    return KINDS.get(loaded.getClass()) == Kind.PROXY
        ? Reflection.call(initializer(loaded), "getImplementation")
        : loaded;
  }

  private static Object initializer(Object proxy) {
    return Reflection.call(proxy, "getHibernateLazyInitializer");
  }
}
