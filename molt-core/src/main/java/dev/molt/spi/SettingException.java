package dev.molt.spi;

/**
 * Rejects a setting. The message names it and never shows a secret.
 *
 * <pre>{@code
 * molt.cache("products", Product.class, c -> c.ttl(Duration.ZERO));
 * // Setting 'ttl' must be between 1 ms and 3650 days, but is PT0S.
 * }</pre>
 */
public final class SettingException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final String setting;
  private final String problem;

  /** Takes the setting's name and the rest of a sentence that begins with it. */
  public SettingException(String setting, String problem) {
    super("Setting '" + setting + "' " + problem);
    this.setting = setting;
    this.problem = problem;
  }

  /** Returns the setting's name as the manual spells it, such as {@code near.max-size}. */
  public String setting() {
    return setting;
  }

  /** Returns the message without the setting's name. */
  public String problem() {
    return problem;
  }
}
