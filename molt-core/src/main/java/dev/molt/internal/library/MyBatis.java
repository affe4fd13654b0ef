package dev.molt.internal.library;

import static dev.molt.internal.library.Reflection.call;

import org.jspecify.annotations.Nullable;

/** MyBatis's lazy-loading proxies, and the form that one has while it is not fully loaded. */
final class MyBatis implements Library {
  private static final String PROXY = "org.apache.ibatis.executor.loader.WriteReplaceInterface";
  private static final String FORM = "org.apache.ibatis.executor.loader.AbstractSerialStateHolder";

  @Override
  public boolean owns(Class<?> type) {
    return Reflection.isA(type, PROXY) || Reflection.isA(type, FORM);
  }

  @Override
  public Class<?> beanClassOf(Object value) {
    Class<?> type = value.getClass();
    return Reflection.isA(type, PROXY) ? type.getSuperclass() : type;
  }

  @Override
  public Object serialFormOf(Object value) {
    return Reflection.isA(value.getClass(), PROXY) ? call(value, "writeReplace") : value;
  }

  /** The form reads its bean from a stream of its own, which the allow-list does not see. */
  @Override
  public @Nullable String objectionTo(Class<?> type) {
    return Reflection.isA(type, FORM)
        ? "a MyBatis proxy with a property that is not loaded. Read the property first, or fetch it eagerly."
        : null;
  }
}
