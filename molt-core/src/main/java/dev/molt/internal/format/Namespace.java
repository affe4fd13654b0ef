package dev.molt.internal.format;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names the keys of one service in one environment. The {@code cache} and {@code scope} arguments
 * are {@link #escape escaped} already, so no part can pass for another.
 */
public record Namespace(String head) {
  /** Holds the vouchers, leases and tokens of plain keys, which all services share. */
  public static final Namespace IN_PLACE = new Namespace("molt:");

  private static final String FACTS = "molt:sql:";
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9._-]*");

  /** Returns the one that holds the facts of a database, which a group of services shares. */
  public static Namespace ofFacts(String group) {
    return new Namespace(FACTS + escape(group) + ':');
  }

  public Dependency fact(String fact) {
    Name name = tag(fact);
    return new Dependency(name, name.home(), allTags(), false);
  }

  /** Undoes {@link #tag}. */
  public String tagOf(Name token) {
    return token.tail().substring("t:::".length());
  }

  public boolean isOfFacts() {
    return head.startsWith(FACTS);
  }

  public static Namespace of(@Nullable String environment, String service) {
    String middle = environment == null ? "" : escape(environment) + ':';
    return new Namespace("cache:" + middle + escape(service) + ':');
  }

  /** Percent-encodes all but letters, digits, dots, hyphens and underscores. */
  public static String escape(String part) {
    return PLAIN.matcher(part).matches()
        ? part
        : URLEncoder.encode(part, StandardCharsets.UTF_8).replace("*", "%2A");
  }

  public Name entry(String cache, String scope, String key) {
    return new Name(head, "e:" + cache + ':' + scope + ':' + key);
  }

  /** The token that all of a cache's entries depend on. */
  public Name generation(String cache) {
    return token(cache, "", "");
  }

  /** The token of one scope in one cache. */
  public Name scopeIn(String cache, String scope) {
    return token(cache, scope, "");
  }

  /** The token that all variants of one key depend on. */
  public Name variantsOf(String cache, String scope, String key) {
    return token(cache, scope, key);
  }

  /** The token of one scope in every cache. */
  public Name scope(String scope) {
    return token("", scope, "");
  }

  public Name tag(String tag) {
    return token("", "", tag);
  }

  /**
   * The token behind every tag and service-wide scope. A full journal drops it in their place,
   * which also reaches caches that only other instances have open.
   */
  public Name allTags() {
    return token("", "", "");
  }

  /** The token of the entries whose plain keys lie on a server with this history. */
  public Name history(long history) {
    return token("", "history", Long.toHexString(history));
  }

  /** Says whether a token stands for a server's history, which nothing invalidates. */
  public static boolean isHistory(Name token) {
    return token.tail().startsWith("t::history:");
  }

  /** A key that never exists. Deleting it shows whether a server takes writes. */
  public Name probe() {
    return new Name(head, "p:::");
  }

  /** The note of the replication ids that a server has had with nothing lost. */
  public Name lineage() {
    return new Name(head, "h:");
  }

  /** The note of what stands for the history where a server has no replication id. */
  public Name epoch() {
    return new Name(head, "i:");
  }

  /** The board of the service's overrides. */
  public Name overrides() {
    return new Name(head, "v:");
  }

  /** The board on which instances confirm them. */
  public Name confirmations() {
    return new Name(head, "k:");
  }

  private Name token(String cache, String scope, String key) {
    return new Name(head, "t:" + cache + ':' + scope + ':' + key);
  }
}
