package dev.molt.spring.internal.settings;

import dev.molt.adapter.Printable;

/** Stops start-up. It takes no cause, because other libraries' messages may hold a password. */
public final class BadSettingException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** Takes whole sentences that name the property or bean, the cause and the fix. */
  public BadSettingException(String message) {
    super(Printable.of(message));
  }
}
