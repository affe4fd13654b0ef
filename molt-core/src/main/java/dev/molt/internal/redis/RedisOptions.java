package dev.molt.internal.redis;

import dev.molt.internal.format.Namespace;
import dev.molt.spi.RedisEndpoint;
import java.time.Duration;

/**
 * The settings of the Redis store.
 *
 * @param namespace holds the probe's key, so that an ACL for the service's keys allows it
 */
public record RedisOptions(
    RedisEndpoint endpoint,
    Namespace namespace,
    Duration readTimeout,
    Duration writeTimeout,
    boolean trustFailover) {}
