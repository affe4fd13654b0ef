package dev.molt.internal.redis;

import dev.molt.internal.format.Anchors;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads what Redis says of a lease.
 *
 * <pre>
 * lease = id:8 holder:8 since:8 deadline:8 failures:4 vetoes:4 tokenId:8*
 * </pre>
 */
public final class LeaseReplies {
  private static final int HOLDER_AT = 8;
  private static final int DEADLINE_AT = 24;
  private static final int STAMP_AT = 40;

  private LeaseReplies() {}

  /** Takes the results of {@code acquire.lua}. */
  static Acquired acquired(List<Object> reply, long clockOffset) {
    long now = Request.number(reply.get(0));
    byte[] bytes = (byte[]) reply.get(1);
    if (reply.size() == 2) {
      return new Fetched.Found(bytes, now);
    }
    boolean rejectedStands = Request.number(reply.get(2)) == 1;
    long generationCreated = Request.number(reply.get(3));
    boolean recovering = now - generationCreated < Store.RECOVERY_MICROS;
    long[] stamp = new long[(bytes.length - STAMP_AT) / Long.BYTES];
    ByteBuffer.wrap(bytes).position(STAMP_AT).asLongBuffer().get(stamp);
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return new Lease(
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getInt(),
        in.getInt(),
        stamp,
        rejectedStands,
        recovering,
        generationCreated,
        clockOffset);
  }

  /** Says whether the bytes are a lease that this holder has, with its deadline ahead. */
  static Answer isHeld(byte @Nullable [] lease, Lease seen, Session session) {
    return Answer.Given.of(
        lease != null
            && isTaken(lease)
            && ByteBuffer.wrap(lease).getLong(HOLDER_AT) == seen.holder()
            && ByteBuffer.wrap(lease).getLong(DEADLINE_AT) > session.clock.now());
  }

  /** Tells the lease of a load from the spent one that a put leaves, which has no token ids. */
  public static boolean isTaken(byte[] lease) {
    return Anchors.leaseLength(lease) > STAMP_AT;
  }
}
