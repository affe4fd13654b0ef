package dev.molt.torture.app;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.format.Voucher;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Written;
import dev.molt.torture.ledger.Arrivals;
import dev.molt.torture.ledger.Arrivals.Sender;
import dev.molt.torture.ledger.Row;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Enters in the ledger what Molt stores in place, and changes nothing. The end of a call would not
 * show that: a fill can outlast its call, and a refresh has none.
 */
final class WatchedStore extends ForwardingStore {
  private final Arrivals arrivals;

  /** A transaction sends its bytes first, and later a voucher that has only their hash. */
  private final Cache<String, Row> byHash = Caffeine.newBuilder().maximumSize(10_000).build();

  WatchedStore(Store real, Arrivals arrivals) {
    super(real);
    this.arrivals = arrivals;
  }

  @Override
  public CompletableFuture<Answer> fill(Address address, Lease lease, Content content) {
    return watch(content, () -> real.fill(address, lease, content), answer -> answer);
  }

  @Override
  public CompletableFuture<Written> put(
      Address address, Lease lease, Content content, Contest contest) {
    return watch(content, () -> real.put(address, lease, content, contest), Written::answer);
  }

  private <T> CompletableFuture<T> watch(
      Content content, Supplier<CompletableFuture<T>> write, Function<T, Answer> answerOf) {
    Row row = rowOf(content).orElse(null);
    if (row == null) {
      return write.get();
    }
    arrivals.sending(row, Sender.MOLT);
    return write
        .get()
        .thenApply(
            answer -> {
              if (answerOf.apply(answer) instanceof Answer.Given) {
                arrivals.arrived(row, Sender.MOLT);
              }
              return answer;
            });
  }

  private Optional<Row> rowOf(Content content) {
    byte[] bytes = content.plain();
    return Voucher.read(content.entry())
        .map(voucher -> HexFormat.of().formatHex(voucher.hash()))
        .map(
            hash ->
                bytes == null
                    ? byHash.getIfPresent(hash)
                    : byHash.get(hash, unused -> RowSerializer.parse(bytes)));
  }
}
