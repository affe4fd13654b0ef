package dev.molt.internal.engine;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The circumstances of one call.
 *
 * @param snapshotNanos since when the source may look unchanged to this caller, if before the call
 * @param parent the load that this call is nested in
 * @param type the type of the stored value; a stored value of another type is a miss
 * @param ttl replaces the cache's TTL
 * @param deferred takes the fills of a bulk read instead of their being sent
 */
public record Caller(
    Role role,
    @Nullable Long snapshotNanos,
    @Nullable Load parent,
    Type type,
    @Nullable Duration ttl,
    @Nullable Consumer<Write> deferred,
    Bypass bypass) {

  /** What a call leaves out on its way to the source. */
  public enum Bypass {
    NOTHING,
    /** It neither reads nor fills the entry, but takes the lease for its {@link Load#fence}. */
    ENTRY,
    /** It does not ask the store at all. */
    STORE
  }

  /** Returns a caller that is inside of nothing. */
  static Caller plain(Type type) {
    return new Caller(Role.NORMAL, null, null, type, null, null, Bypass.NOTHING);
  }

  public Caller as(Role other) {
    return new Caller(other, snapshotNanos, parent, type, ttl, deferred, bypass);
  }

  /** Takes a {@link System#nanoTime}. Of several, the earliest counts. */
  public Caller seeingSourceAsOf(long nanos) {
    return new Caller(role, readsAsOf(nanos), parent, type, ttl, deferred, bypass);
  }

  public Caller within(@Nullable Load load) {
    return new Caller(role, snapshotNanos, load, type, ttl, deferred, bypass);
  }

  public Caller declaring(Type valueType) {
    return new Caller(role, snapshotNanos, parent, valueType, ttl, deferred, bypass);
  }

  public Caller withTtl(@Nullable Duration other) {
    return new Caller(role, snapshotNanos, parent, type, other, deferred, bypass);
  }

  public Caller deferringTo(Consumer<Write> writes) {
    return new Caller(role, snapshotNanos, parent, type, ttl, writes, bypass);
  }

  public Caller bypassingTheCache() {
    return new Caller(role, snapshotNanos, parent, type, ttl, deferred, Bypass.STORE);
  }

  public Caller bypassingTheEntry() {
    return new Caller(role, snapshotNanos, parent, type, ttl, deferred, Bypass.ENTRY);
  }

  /** Says whether the call goes to the source whatever is cached. */
  public boolean bypassing() {
    return bypass != Bypass.NOTHING;
  }

  /** Returns when the source was read by a load that starts at the given time. */
  long readsAsOf(long startNanos) {
    return snapshotNanos != null && snapshotNanos - startNanos < 0 ? snapshotNanos : startNanos;
  }
}
