package dev.molt.internal.library;

/** jOOQ's records lead to their tables, which remember what they have worked out. */
final class Jooq implements Library {
  @Override
  public boolean owns(Class<?> type) {
    return type.getName().startsWith("org.jooq.");
  }

  @Override
  public boolean rebuildsTransients() {
    return true;
  }
}
