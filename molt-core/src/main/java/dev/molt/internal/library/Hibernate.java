package dev.molt.internal.library;

import static dev.molt.internal.library.Reflection.call;

import org.jspecify.annotations.Nullable;

/** Hibernate's proxies and lazy collections, which Molt looks at without loading them. */
enum Hibernate implements Library {
  PROXY("org.hibernate.proxy.HibernateProxy"),
  COLLECTION("org.hibernate.collection.spi.PersistentCollection");

  private final String supertype;

  Hibernate(String supertype) {
    this.supertype = supertype;
  }

  @Override
  public boolean owns(Class<?> type) {
    return Reflection.isA(type, supertype);
  }

  @Override
  public boolean isLazy() {
    return true;
  }

  @Override
  public @Nullable KeyParts unloaded(Object value) {
    if (this == COLLECTION) {
      return (Boolean) call(value, "wasInitialized")
          ? null
          : KeyParts.of("unloaded", call(value, "getRole"), call(value, "getKey"));
    }
    Object lazy = call(value, "getHibernateLazyInitializer");
    return (Boolean) call(lazy, "isUninitialized")
        ? KeyParts.of("unloaded", call(lazy, "getEntityName"), call(lazy, "getInternalIdentifier"))
        : null;
  }

  @Override
  public Object unwrap(Object value) {
    return this == PROXY
        ? call(call(value, "getHibernateLazyInitializer"), "getImplementation")
        : value;
  }
}
