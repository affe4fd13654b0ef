package dev.molt.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.format.Namespace;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Read;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Deals with bytes that another client has put at a plain key. No fence covered their load, so a
 * read with a source misses them. A bare read has no other way to the value, and takes them unless
 * a clear may have been meant for them (P8).
 */
final class ForeignBytes {
  private final CacheContext cache;

  ForeignBytes(CacheContext cache) {
    this.cache = cache;
  }

  /** Takes a read that gave the call no hit. */
  CompletableFuture<Optional<Hit>> hit(Call call, Read read) {
    Read.Loose bytes =
        read instanceof Read.Found found && found.plain() != null
            ? new Read.Loose(found.entry(), found.plain())
            : read instanceof Read.Loose loose ? loose : null;
    call.sawPlainKey = bytes != null;
    if (bytes == null || Vouchers.matching(bytes.entry(), bytes.plain()).isPresent()) {
      return completedFuture(Optional.empty());
    }
    // Nothing tells whether a tag has been invalidated since they were written.
    boolean wanted =
        call.caller.role().isBare()
            && !call.address().tokens().contains(Namespace.IN_PLACE.allTags());
    CompletableFuture<Answer> uncleared = cache.store.sawForeign(call.address(), bytes, wanted);
    if (!wanted) {
      Futures.detach(uncleared);
      return completedFuture(Optional.empty());
    }
    return uncleared.thenApplyAsync(
        answer ->
            answer == Answer.Given.YES
                ? cache.values.decodePlain(bytes.plain(), call.caller.type())
                : Optional.empty(),
        call.executor);
  }
}
