package dev.molt.torture.app;

import java.util.Locale;

/** Where the values lie, and who else uses them. */
public enum Mode {
  /** Boot's manager, with {@code molt.defaults.layout=compact}. */
  COMPACT,
  /** The application's own manager, which the starter adopts. */
  IN_PLACE,
  /** In place, with one process that runs the same manager without Molt. */
  MIXED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
