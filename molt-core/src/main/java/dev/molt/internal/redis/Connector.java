package dev.molt.internal.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.molt.spi.RedisEndpoint;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.lettuce.core.resource.Transports;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/** Owns the Lettuce client and the one I/O thread, and opens connections. */
final class Connector implements AutoCloseable {
  /** The first connections of a JVM load Netty's and TLS's classes, so they get longer. */
  static final Duration FIRST_CONNECT = Duration.ofSeconds(5);

  private final RedisOptions options;
  private final DefaultEventLoopGroupProvider groups;
  private final ClientResources resources;
  private final RedisClient client;
  private final EventExecutor loop;
  private volatile Duration connectTimeout;

  Connector(RedisOptions options) {
    this.options = options;
    connectTimeout = longer(FIRST_CONNECT, options.writeTimeout());
    ThreadFactoryProvider threads = pool -> new DefaultThreadFactory("molt-" + pool, true);
    groups = new DefaultEventLoopGroupProvider(1, threads);
    loop = groups.allocate(Transports.eventLoopGroupClass()).next();
    resources =
        ClientResources.builder()
            .threadFactoryProvider(threads)
            .eventLoopGroupProvider(groups)
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .build();
    client = RedisClient.create(resources);
    client.setOptions(clientOptions());
  }

  private ClientOptions clientOptions() {
    SslOptions.Builder ssl = SslOptions.builder();
    RedisEndpoint.Tls tls = options.endpoint().tls();
    if (tls != null && tls.keys() != null) {
      ssl.keyManager(tls.keys());
    }
    if (tls != null && tls.trust() != null) {
      ssl.trustManager(tls.trust());
    }
    return ClientOptions.builder()
        .autoReconnect(false)
        .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
        .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
        .socketOptions(SocketOptions.builder().connectTimeout(connectTimeout).build())
        .sslOptions(ssl.build())
        .build();
  }

  /** Ends the start-up, after which a connection must come about within the write timeout. */
  void started() {
    connectTimeout = longer(Duration.ofSeconds(1), options.writeTimeout());
    client.setOptions(clientOptions());
  }

  private static Duration longer(Duration a, Duration b) {
    return a.compareTo(b) > 0 ? a : b;
  }

  CompletableFuture<Link> toRedis(RedisEndpoint.Host host, Traffic traffic) {
    RedisEndpoint endpoint = options.endpoint();
    return open(host, endpoint.login(), endpoint.database(), traffic);
  }

  CompletableFuture<Link> toSentinel(RedisEndpoint.Host host) {
    return open(host, options.endpoint().sentinelLogin(), 0, new Traffic());
  }

  private CompletableFuture<Link> open(
      RedisEndpoint.Host host, RedisEndpoint.Login login, int database, Traffic traffic) {
    RedisURI.Builder uri =
        RedisURI.Builder.redis(host.name(), host.port())
            .withDatabase(database)
            .withSsl(options.endpoint().tls() != null)
            .withTimeout(connectTimeout)
            // Otherwise Lettuce sends CLIENT SETINFO, which a narrow ACL logs as a violation.
            .withLibraryName("")
            .withLibraryVersion("");
    char[] password = login.password() == null ? new char[0] : login.password().toCharArray();
    if (login.user() != null) {
      uri.withAuthentication(login.user(), password);
    } else if (password.length > 0) {
      uri.withPassword(password);
    }
    if (options.endpoint().clientName() != null) {
      uri.withClientName(options.endpoint().clientName());
    }
    return CompletableFuture.completedFuture(uri)
        .thenCompose(ready -> client.connectAsync(ByteArrayCodec.INSTANCE, ready.build()))
        .whenCompleteAsync((connection, failure) -> {}, this::run)
        .thenApply(
            connection -> new Link(connection, loop, options.readTimeout().toNanos(), traffic));
  }

  /** Runs a task on the I/O thread, unless that has ended. */
  void run(Runnable task) {
    var unused = after(0, task);
  }

  /** Runs a task on the I/O thread, at once if this is it. After the end it throws. */
  void execute(Runnable task) {
    if (loop.inEventLoop()) {
      task.run();
    } else {
      loop.execute(task);
    }
  }

  Future<?> after(long delayNanos, Runnable task) {
    try {
      return loop.schedule(task, delayNanos, NANOSECONDS);
    } catch (RejectedExecutionException closed) {
      return CompletableFuture.completedFuture(false);
    }
  }

  @Override
  public void close() {
    client.shutdown(0, 2, SECONDS);
    resources.shutdown(0, 2, SECONDS).awaitUninterruptibly(3, SECONDS);
    groups.shutdown(0, 2, SECONDS).awaitUninterruptibly(3, SECONDS);
  }
}
