package dev.molt.cli.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One of Molt's Redis keys, taken apart. The cache and the scope are still escaped.
 *
 * @param kind {@code e} for an entry, {@code l} for a lease, {@code t} for a token, {@code m} for
 *     its marks
 */
public record StoredKey(
    Namespace namespace, int stripe, char kind, String cache, String scope, String key) {
  private static final String PART = "(?:[\\w.+-]|%[0-9A-F]{2})";
  private static final Pattern FORM =
      Pattern.compile(
          "(?s)(cache:(?:"
              + PART
              + "++:){1,2})\\{(\\w{3})}:([eltm]):("
              + PART
              + "*+):([^:]*):(.*)");
  private static final List<String> STRIPES =
      Stripes.in(Stripes.ALL).mapToObj(Stripes::tag).toList();

  /** Returns nothing for a key that is not Molt's. */
  public static Optional<StoredKey> parse(byte[] name) {
    Matcher parts = FORM.matcher(Text.of(name));
    int stripe = parts.matches() ? STRIPES.indexOf(parts.group(2)) : -1;
    return stripe < 0
        ? Optional.empty()
        : Optional.of(
            new StoredKey(
                new Namespace(parts.group(1)),
                stripe,
                parts.group(3).charAt(0),
                parts.group(4),
                parts.group(5),
                parts.group(6)));
  }

  public static List<StoredKey> parseAll(List<byte[]> names) {
    return names.stream().flatMap(name -> parse(name).stream()).toList();
  }

  public boolean isGeneration() {
    return kind == 't' && !cache.isEmpty() && scope.isEmpty() && key.isEmpty();
  }

  /** Returns the {@code name=value} pairs of the scopes, then those of the variants. */
  List<String> scopes() {
    return scope.isEmpty() ? List.of() : List.of(scope.split(",", -1));
  }

  /** Returns those pairs as a person types them. */
  public List<String> typedScopes() {
    return scopes().stream()
        .map(
            pair ->
                Stream.of(pair.split("=", 2))
                    .map(StoredKey::unescape)
                    .collect(Collectors.joining("=")))
        .toList();
  }

  /** Returns the key as a person types it. */
  public String typedKey() {
    return key.startsWith("##") ? key.substring(1) : key;
  }

  public List<String> scopeNames() {
    return scopes().stream().map(pair -> pair.replaceFirst("=.*", "")).toList();
  }

  public static String unescape(String part) {
    return part.matches(PART + "*+") ? URLDecoder.decode(part, UTF_8) : part;
  }
}
