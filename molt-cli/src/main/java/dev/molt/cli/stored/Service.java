package dev.molt.cli.stored;

import dev.molt.internal.format.Namespace;
import org.jspecify.annotations.Nullable;

/** Whose keys a namespace holds. */
public record Service(@Nullable String environment, String name) {

  public static Service of(Namespace namespace) {
    String[] parts = namespace.head().split(":", -1);
    return new Service(
        parts.length == 4 ? StoredKey.unescape(parts[1]) : null,
        StoredKey.unescape(parts[parts.length - 2]));
  }

  public Namespace namespace() {
    return Namespace.of(environment, name);
  }

  /** Returns the options that choose this service. */
  public String options() {
    return "--service " + name + (environment == null ? "" : " --environment " + environment);
  }

  @Override
  public String toString() {
    return "service '" + name + "'" + (environment == null ? "" : " (" + environment + ")");
  }
}
