package dev.molt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.adapter.Change;
import dev.molt.adapter.Receipt;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.read.Read;
import dev.molt.internal.read.ReadPath;
import dev.molt.internal.read.Role;
import dev.molt.internal.read.RunningCall;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.InProcessStore;
import dev.molt.internal.store.Store;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.CountingSource;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** Instances of one service on one store, with a source and threads for a test's callers. */
final class Fleet implements AutoCloseable {
  /** Long enough that a busy machine causes no timeout in tests that are about something else. */
  static final Duration PATIENT = Duration.ofSeconds(10);

  final String service = "test-" + UUID.randomUUID().toString().substring(0, 8);
  final CountingSource source = new CountingSource();

  private final String url;
  private final List<Molt> instances = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ShiftedScheduler clock = new ShiftedScheduler();
  private final InProcessStore inProcess = new InProcessStore(clock, 64 << 20);
  private UnaryOperator<MoltBuilder> settings = builder -> builder;

  Fleet(Backend backend) {
    this(backend.url());
  }

  Fleet(String url) {
    this.url = url;
  }

  Fleet with(UnaryOperator<MoltBuilder> more) {
    settings = more;
    return this;
  }

  /** For tests that wait for timeouts. */
  Fleet impatient() {
    return with(b -> b.readTimeout(Duration.ofMillis(400)).writeTimeout(Duration.ofSeconds(1)));
  }

  Molt instance() {
    return instance(service, builder -> builder);
  }

  Molt instance(String name, UnaryOperator<MoltBuilder> more) {
    MoltBuilder builder = Molt.builder(name).readTimeout(PATIENT).writeTimeout(PATIENT);
    if (url != null) {
      builder.redis(url);
    }
    builder = more.apply(settings.apply(builder));
    Molt molt = url == null ? builder.build(clock, unused -> inProcess) : builder.build();
    instances.add(molt);
    return molt;
  }

  /** Opens the cache "items" on a new instance. */
  MoltCache<Object, String> cache() {
    return cache(c -> {});
  }

  MoltCache<Object, String> cache(Consumer<CacheBuilder<Object, String>> own) {
    return open(instance(), "items", own);
  }

  List<MoltCache<Object, String>> caches(int count, Consumer<CacheBuilder<Object, String>> own) {
    return IntStream.range(0, count).mapToObj(i -> cache(own)).toList();
  }

  static MoltCache<Object, String> open(
      Molt molt, String name, Consumer<CacheBuilder<Object, String>> own) {
    MoltCache<Object, String> cache = molt.cache(name, String.class, own);
    Adapters.engineOf(cache).opened().join();
    return cache;
  }

  /** Reads through the cache, and returns when Redis has also answered the fill. */
  String read(MoltCache<Object, String> cache, Object key) {
    String value = cache.get(key, source::load);
    settle(cache, key);
    return value;
  }

  /** Sends a read behind whatever the instance has sent for the key, and counts nothing. */
  static void settle(MoltCache<Object, ?> cache, Object key) {
    boolean plain = cache.settings().scopes().isEmpty() && cache.settings().variants().isEmpty();
    if (plain && key(cache, key).isCacheable()) {
      Address address = address(cache, key);
      parts(cache)
          .store
          .read(new Address(address.stripe(), address.entry(), address.tokens(), null))
          .join();
    }
  }

  static ReadPath path(MoltCache<?, ?> cache) {
    return ((DefaultMoltCache<?, ?>) cache).engine().reads();
  }

  static OpenCache parts(MoltCache<?, ?> cache) {
    return path(cache).cache;
  }

  static Store store(Molt molt) {
    return ((DefaultMolt) molt).engine().shared().store;
  }

  static CacheKey key(MoltCache<Object, ?> cache, Object key) {
    return parts(cache).keys.of(key);
  }

  static Read read(MoltCache<Object, ?> cache, Object key, Role role) {
    return ((DefaultMoltCache<?, ?>) cache)
        .engine()
        .reads()
        .read(
            key(cache, key),
            parts(cache).declared,
            DefaultTransaction.NONE,
            RunningCall.NONE,
            role);
  }

  /** Returns a call that has missed the key, and whose loader the test stands in for. */
  static SourceCall miss(MoltCache<Object, ?> cache, Object key, Transaction transaction) {
    SourceCall call = Adapters.call(transaction, Adapters.currentCall());
    Adapters.engineOf(cache).readIn(call, key(cache, key), parts(cache).declared, value -> true);
    assertThat(call.lookUp()).isEmpty();
    return call;
  }

  static SourceCall miss(MoltCache<Object, ?> cache, Object key) {
    return miss(cache, key, DefaultTransaction.NONE);
  }

  static Receipt send(Change change) {
    Receipt receipt = DefaultTransaction.NONE.submit(List.of(change));
    receipt.answered().join();
    return receipt;
  }

  static Address address(MoltCache<Object, ?> cache, Object key) {
    return key(cache, key).address();
  }

  static byte[] entryKey(MoltCache<Object, ?> cache, Object key) {
    return address(cache, key).entryKey().getBytes(UTF_8);
  }

  /** Moves the in-process store's clock. */
  void advance(Duration duration) {
    clock.advance(duration);
  }

  /** Makes a key vanish from the in-process store or the shared standalone server. */
  void lose(String key) {
    if (url == null) {
      inProcess.keys().remove(key);
    } else {
      Backend.standalone().commands().del(key);
    }
  }

  <T> CompletableFuture<T> start(Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, threads);
  }

  <T> List<CompletableFuture<T>> start(int count, IntFunction<T> call) {
    return IntStream.range(0, count).mapToObj(i -> start(() -> call.apply(i))).toList();
  }

  static <T> List<T> results(List<CompletableFuture<T>> calls) {
    List<T> results = new ArrayList<>();
    calls.forEach(call -> results.add(call.join()));
    return results;
  }

  static long count(CacheEvent event, List<? extends MoltCache<?, ?>> caches) {
    return caches.stream().mapToLong(cache -> cache.stats().count(event)).sum();
  }

  static long count(CacheEvent event, MoltCache<?, ?> cache) {
    return cache.stats().count(event);
  }

  static void until(Callable<Boolean> condition) {
    Awaitility.await()
        .pollInSameThread()
        .ignoreExceptionsInstanceOf(UncheckedIOException.class)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(60))
        .until(condition);
  }

  @Override
  public void close() {
    source.close();
    threads.shutdownNow();
    instances.forEach(Molt::close);
    clock.close();
  }
}
