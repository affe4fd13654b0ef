package dev.molt.torture.app;

import dev.molt.internal.format.BoardLine;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Claim;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Held;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Settled;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Tracker;
import dev.molt.internal.store.Window;
import dev.molt.internal.store.Written;
import dev.molt.spi.StoreStats;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes every call on to another store, also those for which the interface has a default. */
abstract class ForwardingStore implements Store {
  final Store real;

  ForwardingStore(Store real) {
    this.real = real;
  }

  @Override
  public CompletableFuture<Fetched> read(Address address) {
    return real.read(address);
  }

  @Override
  public Reach reach(Address address) {
    return real.reach(address);
  }

  @Override
  public CompletableFuture<Acquired> acquire(Address address, LeaseRequest request) {
    return real.acquire(address, request);
  }

  @Override
  public CompletableFuture<Answer> isHeld(Address address, Lease lease) {
    return real.isHeld(address, lease);
  }

  @Override
  public CompletableFuture<Answer> fill(Address address, Lease lease, Content content) {
    return real.fill(address, lease, content);
  }

  @Override
  public CompletableFuture<Written> put(
      Address address, Lease lease, Content content, Contest contest) {
    return real.put(address, lease, content, contest);
  }

  @Override
  public CompletableFuture<Settled> settle(List<Claim> claims, long lifeMillis) {
    return real.settle(claims, lifeMillis);
  }

  @Override
  public CompletableFuture<Settled> propose(Claim claim, long lifeMillis, long id) {
    return real.propose(claim, lifeMillis, id);
  }

  @Override
  public CompletableFuture<Answer> areCurrent(Dependencies.Part dependencies) {
    return real.areCurrent(dependencies);
  }

  @Override
  public CompletableFuture<Answer> sawForeign(
      Address address, Fetched.Loose bytes, boolean wanted) {
    return real.sawForeign(address, bytes, wanted);
  }

  @Override
  public void expectFills(Name generation) {
    real.expectFills(generation);
  }

  @Override
  public Optional<Name> historyOf(PlainKey plain) {
    return real.historyOf(plain);
  }

  @Override
  public CompletableFuture<?> swept() {
    return real.swept();
  }

  @Override
  public void release(Address address, long holder, Lease.Ending ending) {
    real.release(address, holder, ending);
  }

  @Override
  public CompletableFuture<Invalidation.Result> invalidate(Invalidation invalidation) {
    return real.invalidate(invalidation);
  }

  @Override
  public CompletableFuture<?> keep(Name generation) {
    return real.keep(generation);
  }

  @Override
  public boolean canReach(Invalidation invalidation) {
    return real.canReach(invalidation);
  }

  @Override
  public void track(Tracker tracker) {
    real.track(tracker);
  }

  @Override
  public void renewWindow(Address address, boolean ofPlainKey) {
    real.renewWindow(address, ofPlainKey);
  }

  @Override
  public void reread(String tokenKey) {
    real.reread(tokenKey);
  }

  @Override
  public void shutWindows(@Nullable Address except) {
    real.shutWindows(except);
  }

  @Override
  public CompletableFuture<Held> hold(Address address, Window window, Collection<Integer> names) {
    return real.hold(address, window, names);
  }

  @Override
  public boolean isAlone(Name generation) {
    return real.isAlone(generation);
  }

  @Override
  public boolean isOpen() {
    return real.isOpen();
  }

  @Override
  public boolean isShared() {
    return real.isShared();
  }

  @Override
  public CompletableFuture<Optional<List<BoardLine>>> readBoard(Name board) {
    return real.readBoard(board);
  }

  @Override
  public CompletableFuture<Answer> post(Name board, BoardLine line) {
    return real.post(board, line);
  }

  @Override
  public String describe() {
    return real.describe();
  }

  @Override
  public boolean isHealthy() {
    return real.isHealthy();
  }

  @Override
  public List<StoreStats.Node> nodes() {
    return real.nodes();
  }

  @Override
  public void close() {
    real.close();
  }

  @Override
  public <T> CompletableFuture<T> together(Supplier<CompletableFuture<T>> calls) {
    return real.together(calls);
  }

  @Override
  public boolean declines(Address address) {
    return real.declines(address);
  }

  @Override
  public long readTimeoutNanos() {
    return real.readTimeoutNanos();
  }

  @Override
  public void suspend() {
    real.suspend();
  }

  @Override
  public void resume() {
    real.resume();
  }
}
