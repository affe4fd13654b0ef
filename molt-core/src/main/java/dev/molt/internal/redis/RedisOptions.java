package dev.molt.internal.redis;

import dev.molt.internal.format.Namespace;
import dev.molt.spi.RedisEndpoint;
import java.time.Duration;

/**
 * The settings of the Redis store.
 *
 * @param namespace holds the probe's key, so that an ACL for the service's keys allows it
 * @param migrating whether other clients are known to use the plain keys
 */
public record RedisOptions(
    RedisEndpoint endpoint,
    Namespace namespace,
    Duration readTimeout,
    Duration writeTimeout,
    boolean trustFailover,
    boolean migrating) {}
