package dev.molt.internal.library;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The special cases for one library's classes. The defaults are those of an ordinary class. */
public interface Library {
  static Library of(Object value) {
    return Libraries.of(value.getClass());
  }

  boolean owns(Class<?> type);

  /** Says whether the objects may load their data when they are used. */
  default boolean isLazy() {
    return false;
  }

  /** Returns what identifies a lazy object if using it would run SQL, or else null. */
  default @Nullable KeyParts unloaded(Object value) {
    return null;
  }

  /** Returns the object behind a proxy, which loads it, and any other value as it is. */
  default Object unwrap(Object value) {
    return value;
  }

  /** Returns the class that a proxy extends and keeps its data in, or else the value's own. */
  default Class<?> beanClassOf(Object value) {
    return value.getClass();
  }

  /** Returns what to store in place of an object that JDK serialization has come to. */
  default Object serialFormOf(Object value) {
    return value;
  }

  /** Returns how to store a class whose fields cannot be stored, or null. */
  default @Nullable Substitute substituteOf(Class<?> type) {
    return null;
  }

  /** Returns what a class is and what to cache instead, if it is not data. */
  default @Nullable String objectionTo(Class<?> type) {
    return null;
  }

  /** Returns something with the value's data that is fit to compare, if its fields are not. */
  default @Nullable Object contentOf(Object value) {
    return null;
  }

  /** Takes apart a key whose {@code toString} drops something or depends on the version. */
  default @Nullable KeyParts keyPartsOf(Object key) {
    return null;
  }

  /** Says whether only {@code equals} can compare two objects, as their fields change form. */
  default boolean hasOpaqueFields(Class<?> type) {
    return false;
  }

  /** Says whether the classes keep only what they can work out again in transient fields. */
  default boolean rebuildsTransients() {
    return false;
  }

  /** Returns how to rebuild the library's collections from their elements, by class name. */
  default Map<String, Substitute.Builder> containers() {
    return Map.of();
  }

  static boolean isUnloaded(Object value) {
    return of(value).unloaded(value) != null;
  }
}
