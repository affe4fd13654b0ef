package dev.molt.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * Asks for a lease.
 *
 * @param id random; becomes the id of a new lease or token, and the holder of a lease taken over
 * @param holdMicros how long others should wait for this caller; 0 asks for the fence alone
 * @param lifeMillis how long the lease's key lives
 * @param rejected the signature of the entry that the caller could not use
 * @param fresh whether to replace any lease and ignore any entry, as a put does
 * @param exactMark whether the invalidations of other keys in the stripe are to be left out of the
 *     lease's {@code since}, as far as the store has noted them
 */
@SuppressWarnings("ArrayRecordComponent") // Only passed on to the store.
public record LeaseRequest(
    long id,
    long holdMicros,
    long lifeMillis,
    byte @Nullable [] rejected,
    boolean fresh,
    boolean exactMark) {}
