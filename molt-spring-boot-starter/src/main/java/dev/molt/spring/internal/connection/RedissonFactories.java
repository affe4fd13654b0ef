package dev.molt.spring.internal.connection;

import dev.molt.spi.RedisEndpoint;
import dev.molt.spi.RedisEndpoint.Host;
import dev.molt.spi.RedisEndpoint.Login;
import dev.molt.spring.internal.compat.BootType;
import dev.molt.spring.internal.compat.Fields;
import dev.molt.spring.internal.settings.BadSettingException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Reads the address out of Redisson's connection factory, without connecting through it. Redisson 3
 * keeps the login and the TLS settings with the servers' settings. Redisson 4 also has them on
 * {@code Config} itself, where they win.
 */
final class RedissonFactories {
  private static final String FACTORY =
      "org.redisson.spring.data.connection.RedissonConnectionFactory";

  private final Object config;
  private final Object servers;

  private RedissonFactories(Object config, Object servers) {
    this.config = config;
    this.servers = servers;
  }

  /** Returns nothing for a client other than Redisson. */
  @SuppressWarnings("UnusedException") // Redisson's messages may quote an address with a password.
  static Optional<RedisEndpoint> endpointOf(Object factory) {
    Object target = Fields.unproxied(factory);
    if (!isRedisson(target.getClass())) {
      return Optional.empty();
    }
    try {
      return Optional.of(read(target));
    } catch (BadSettingException e) {
      throw e;
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw unreadable();
    }
  }

  private static boolean isRedisson(@Nullable Class<?> type) {
    return type != null && (type.getName().equals(FACTORY) || isRedisson(type.getSuperclass()));
  }

  private static RedisEndpoint read(Object factory) throws ReflectiveOperationException {
    Object client = field(factory, "redisson");
    Object manager = client == null ? null : field(Fields.unproxied(client), "connectionManager");
    // The client runs on a copy. The application may have changed the original for another client.
    Object config = call(call(manager, "getServiceManager"), "getCfg");
    if (config == null) {
      config = required(client == null ? field(factory, "config") : call(client, "getConfig"));
    }
    if (field(config, "masterSlaveServersConfig") != null) {
      throw unsupported("uses master/slave mode");
    }
    if (field(config, "replicatedServersConfig") != null) {
      throw unsupported("uses replicated mode");
    }
    Object single = field(config, "singleServerConfig");
    if (single != null) {
      return new RedissonFactories(config, single).standalone();
    }
    Object sentinel = field(config, "sentinelServersConfig");
    if (sentinel != null) {
      return new RedissonFactories(config, sentinel).sentinel(manager);
    }
    return new RedissonFactories(config, required(field(config, "clusterServersConfig"))).cluster();
  }

  private RedisEndpoint standalone() throws ReflectiveOperationException {
    Address address = address(required(call(servers, "getAddress")));
    RedisEndpoint endpoint =
        RedisEndpoint.standalone(address.host().name(), address.host().port())
            .withDatabase((int) required(call(servers, "getDatabase")));
    return finish(endpoint, address.loginOr(login()), List.of(address));
  }

  private RedisEndpoint sentinel(@Nullable Object manager) throws ReflectiveOperationException {
    List<Address> sentinels = addresses("getSentinelAddresses");
    Login configured = sentinelLogin(manager);
    // A login in a sentinel's address is for that sentinel, not for the primary.
    Login login = common(sentinels, address -> address.loginOr(configured), "logins");
    RedisEndpoint endpoint =
        RedisEndpoint.sentinel((String) required(call(servers, "getMasterName")), hosts(sentinels))
            .withDatabase((int) required(call(servers, "getDatabase")))
            .withSentinelCredentials(login.user(), login.password());
    return finish(endpoint, login(), sentinels);
  }

  /**
   * Redisson tries the sentinels without a password. If they refuse, it sends theirs, or else the
   * primary's. The settings do not show which happened, but the connection manager does.
   */
  private Login sentinelLogin(@Nullable Object manager) {
    String user = (String) call(servers, "getSentinelUsername");
    String own = (String) call(servers, "getSentinelPassword");
    String password = own == null ? login().password() : own;
    Object asked = field(manager, "usePassword");
    if (Boolean.TRUE.equals(asked)) {
      return new Login(user, password);
    }
    boolean connected = field(manager, "sentinels") instanceof Map<?, ?> found && !found.isEmpty();
    if (password == null || (asked != null && connected)) {
      return new Login(null, null);
    }
    if (own == null) {
      throw unsupported("decides on first use whether its sentinels get the primary's password");
    }
    return new Login(user, own);
  }

  private RedisEndpoint cluster() throws ReflectiveOperationException {
    if (call(servers, "getDatabase") instanceof Integer database && database != 0) {
      throw unsupported("selects a database on a cluster");
    }
    List<Address> nodes = addresses("getNodeAddresses");
    Login login = common(nodes, address -> address.loginOr(login()), "logins");
    return finish(RedisEndpoint.cluster(hosts(nodes)), login, nodes);
  }

  private RedisEndpoint finish(RedisEndpoint endpoint, Login login, List<Address> addresses) {
    if (isOwn("getCredentialsResolver", "org\\.redisson\\.client\\.DefaultCredentialsResolver")) {
      throw unsupported("gets its credentials from a resolver");
    }
    if (isOwn("getNatMapper", "org\\.redisson\\.\\w+\\.(DefaultNatMapper|NatMapper\\$.*)")) {
      throw unsupported("maps its addresses with a NAT mapper");
    }
    if (isOwn("getAddressResolverGroupFactory", "org\\.redisson\\..*")) {
      throw unsupported("resolves host names in its own way");
    }
    // Redisson ignores a user that has no password.
    RedisEndpoint loggedIn =
        login.password() == null
            ? endpoint
            : endpoint.withCredentials(login.user(), login.password());
    if (!common(addresses, Address::tls, "TLS settings")) {
      return loggedIn;
    }
    requireDefaultTls();
    return loggedIn.withTls();
  }

  private void requireDefaultTls() {
    if (isSet("getSslTruststore") || isSet("getSslTrustManagerFactory")) {
      throw unsupported("has its own trust store");
    }
    if (isSet("getSslKeystore") || isSet("getSslKeyManagerFactory")) {
      throw unsupported("has its own key store");
    }
    if (isSet("getSslProtocols") || isSet("getSslCiphers")) {
      throw unsupported("chooses its own TLS protocols or ciphers");
    }
    if (values("isSslEnableEndpointIdentification").contains(false)
        || values("getSslVerificationMode").stream()
            .anyMatch(mode -> !((Enum<?>) mode).name().equals("STRICT"))) {
      throw unsupported("has switched off the check of certificates or host names");
    }
  }

  private Login login() {
    return new Login(text("getUsername"), text("getPassword"));
  }

  private @Nullable String text(String getter) {
    return (String) values(getter).stream().findFirst().orElse(null);
  }

  private boolean isSet(String getter) {
    return !values(getter).isEmpty();
  }

  private boolean isOwn(String getter, String defaultClasses) {
    return values(getter).stream().anyMatch(v -> !v.getClass().getName().matches(defaultClasses));
  }

  /** Returns a setting from each place that has it, with the one that wins first. */
  private List<Object> values(String getter) {
    return Stream.of(config, servers)
        .flatMap(place -> Optional.ofNullable(call(place, getter)).stream())
        .toList();
  }

  private List<Address> addresses(String getter) throws ReflectiveOperationException {
    List<Address> addresses = new ArrayList<>();
    for (Object url : (Collection<?>) required(call(servers, getter))) {
      addresses.add(address(url));
    }
    return addresses;
  }

  /** Uses Redisson's own parser, since only some versions decode a password in an address. */
  private Address address(Object url) throws ReflectiveOperationException {
    if (url.toString().matches("\\w+\\+uds://.*")) {
      throw unsupported("uses a Unix socket");
    }
    Object uri =
        ClassUtils.forName("org.redisson.misc.RedisURI", servers.getClass().getClassLoader())
            .getConstructor(String.class)
            .newInstance(url.toString());
    return new Address(
        new Host((String) required(call(uri, "getHost")), (int) required(call(uri, "getPort"))),
        (boolean) required(call(uri, "isSsl")),
        new Login((String) call(uri, "getUsername"), (String) call(uri, "getPassword")));
  }

  private record Address(Host host, boolean tls, Login login) {
    /** The address wins over the settings, for the user and the password separately. */
    Login loginOr(Login configured) {
      return new Login(
          login.user() == null ? configured.user() : login.user(),
          login.password() == null ? configured.password() : login.password());
    }
  }

  private static List<String> hosts(List<Address> addresses) {
    return addresses.stream().map(address -> address.host().toString()).toList();
  }

  private static <T> T common(List<Address> addresses, Function<Address, T> part, String what) {
    List<T> parts = addresses.stream().map(part).distinct().toList();
    if (parts.size() > 1) {
      throw unsupported("has addresses with different " + what);
    }
    return parts.get(0);
  }

  /** Returns null if this version of Redisson lacks the getter. */
  private static @Nullable Object call(@Nullable Object target, String getter) {
    return target == null ? null : BootType.call(target, getter);
  }

  /** Reads what has no public getter. The {@code use...Servers()} methods would change the mode. */
  private static @Nullable Object field(@Nullable Object target, String name) {
    Field field = target == null ? null : ReflectionUtils.findField(target.getClass(), name);
    if (field == null) {
      return null;
    }
    ReflectionUtils.makeAccessible(field);
    return ReflectionUtils.getField(field, target);
  }

  private static Object required(@Nullable Object value) {
    if (value == null) {
      throw unreadable();
    }
    return value;
  }

  private static BadSettingException unreadable() {
    return new BadSettingException(
        "Molt cannot read the Redis address from the Redisson client, so set molt.redis.url.");
  }

  private static BadSettingException unsupported(String what) {
    return new BadSettingException(
        "The Redisson client %s, which Molt cannot reproduce, so set molt.redis.url."
            .formatted(what));
  }
}
