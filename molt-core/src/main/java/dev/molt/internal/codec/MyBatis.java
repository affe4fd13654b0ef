package dev.molt.internal.codec;

/** Looks at MyBatis's lazy-loading proxies without loading them or depending on it. */
final class MyBatis {
  private static final String LOADER = "org.apache.ibatis.executor.loader.";

  private static final ClassValue<Boolean> PROXIES =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Reflection.isA(type, LOADER + "WriteReplaceInterface");
        }
      };

  private MyBatis() {}

  /** Returns the class that a proxy extends and keeps its data in, or else the value's own. */
  static Class<?> beanClassOf(Object value) {
    Class<?> type = value.getClass();
    return PROXIES.get(type) ? type.getSuperclass() : type;
  }

  /** Returns what a proxy stores in its own place, and any other value as it is. */
  static Object serialFormOf(Object value) {
    return PROXIES.get(value.getClass()) ? Reflection.call(value, "writeReplace") : value;
  }

  /** The form of a proxy that is not fully loaded. It reads its bean from a stream of its own. */
  static boolean isUnloadedForm(Class<?> type) {
    return Reflection.isA(type, LOADER + "AbstractSerialStateHolder");
  }
}
