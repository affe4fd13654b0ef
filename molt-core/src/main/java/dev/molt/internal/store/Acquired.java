package dev.molt.internal.store;

/** The outcome of asking for a lease: an entry that came meanwhile, the lease, or neither. */
public sealed interface Acquired permits Fetched.Found, Lease, Unavailable {}
