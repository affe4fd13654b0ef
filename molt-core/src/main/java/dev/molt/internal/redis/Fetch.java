package dev.molt.internal.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Keys of one stripe to be read together, as part of a merged {@code MGET}.
 *
 * @param keys text, or plain keys
 * @param group fetches of the same group may share a command
 * @param tracked whether Redis should report later changes
 * @param values completes with a byte array or null for each key
 */
record Fetch(List<?> keys, int group, boolean tracked, CompletableFuture<byte[][]> values) {}
