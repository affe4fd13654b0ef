package dev.molt.cli;

import dev.molt.cli.redis.Dialer;
import dev.molt.cli.redis.PemFiles;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Terminal;
import dev.molt.spi.RedisEndpoint;
import dev.molt.spi.RedisEndpoint.Login;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options and variables that say where Redis is and how to log in. */
final class ConnectionOptions {
  @Option(
      names = {"-u", "--url"},
      paramLabel = "URL",
      description = {
        "redis://host:port[/db], rediss:// for TLS,",
        "redis-cluster://host:port,... or",
        "redis-sentinel://host:port,...#name.",
        "Default: MOLT_REDIS_URL."
      })
  @Nullable String url;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "The ACL user. Default: MOLT_REDIS_USER.")
  @Nullable String user;

  @Option(
      names = "--cacert",
      paramLabel = "PEM",
      description = "The certificates to trust. Default: the JVM's.")
  @Nullable Path authorities;

  @Option(names = "--cert", paramLabel = "PEM", description = "The client certificate.")
  @Nullable Path certificate;

  @Option(names = "--key", paramLabel = "PEM", description = "Its private key, in PKCS #8.")
  @Nullable Path key;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = Amounts.Time.class,
      description = "The longest wait for a reply. Default: 10s.")
  Duration timeout = Duration.ofSeconds(10);

  Redis open(Terminal terminal) {
    return open(terminal, null);
  }

  /** Connects. Some commands also take the URL as an argument. */
  Redis open(Terminal terminal, @Nullable String argument) {
    if (argument != null && url != null) {
      throw Failure.usage("Give the URL once: as the argument or with --url.");
    }
    String text =
        terminal
            .setting(argument == null ? url : argument, "MOLT_REDIS_URL")
            .orElseThrow(
                () ->
                    Failure.usage(
                        "Say where Redis is: --url redis://host:port, or set MOLT_REDIS_URL."));
    RedisEndpoint parsed = RedisEndpoint.parse(text.contains("://") ? text : "redis://" + text);
    Login login = parsed.login();
    RedisEndpoint endpoint =
        withCertificates(parsed)
            .withCredentials(
                terminal
                    .setting(user == null ? login.user() : user, "MOLT_REDIS_USER")
                    .orElse(null),
                login.password() == null
                    ? terminal.variable("MOLT_REDIS_PASSWORD").orElse(null)
                    : login.password())
            .withSentinelCredentials(
                terminal.setting(null, "MOLT_SENTINEL_USER").orElse(null),
                terminal.variable("MOLT_SENTINEL_PASSWORD").orElse(null));
    return Redis.open(new Dialer(endpoint, timeout, terminal));
  }

  private RedisEndpoint withCertificates(RedisEndpoint endpoint) {
    if (authorities == null && certificate == null && key == null) {
      return endpoint;
    }
    if (endpoint.tls() == null) {
      throw Failure.usage("Certificates need TLS. Start the URL with rediss instead of redis.");
    }
    if ((certificate == null) != (key == null)) {
      throw Failure.usage("Give both --cert and --key.");
    }
    return endpoint.withTls(
        certificate == null || key == null ? null : PemFiles.identity(certificate, key),
        authorities == null ? null : PemFiles.trust(authorities));
  }
}
