package dev.molt.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Witness;
import dev.molt.spi.PlainCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds addresses by the keys and the prefix that a plain cache spells on the calling thread. */
final class PlainKeys {
  private record Tokens(List<Name> names, CompletableFuture<?> created) {}

  private final Engine engine;
  private final PlainCache plain;
  private final boolean reading;
  private final Cache<Prefix, Tokens> tokens =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(10_000).build();

  /** Without {@code reading}, the addresses serve only to evict, and no token is created. */
  PlainKeys(Engine engine, PlainCache plain, boolean reading) {
    this.engine = engine;
    this.plain = plain;
    this.reading = reading;
  }

  /** Creates the present prefix's tokens. */
  CompletableFuture<?> open() {
    try {
      return tokensOf(Prefix.ofPattern(plain.pattern())).created;
    } catch (RuntimeException needsTenant) {
      return completedFuture(false);
    }
  }

  Address address(Object user, List<Name> moreTokens, @Nullable Witness witness) {
    PlainKey key = new PlainKey(plain.key(user));
    Prefix prefix = Prefix.ofPattern(plain.pattern());
    List<Name> names = tokensOf(prefix.starts(key.bytes()) ? prefix : Prefix.NONE).names;
    Optional<Name> history = engine.store.historyOf(key);
    if (!moreTokens.isEmpty() || history.isPresent()) {
      names = new ArrayList<>(names);
      names.addAll(moreTokens);
      history.ifPresent(names::add);
    }
    return new Address(key, names, witness);
  }

  private Tokens tokensOf(Prefix prefix) {
    return tokens.get(
        prefix,
        unused -> {
          List<Name> names = prefix.lineage().stream().map(Prefix::token).toList();
          return new Tokens(
              names,
              Futures.all(names.stream().filter(name -> reading).map(engine::keepIfRoom).toList()));
        });
  }

  Clearing clearing() {
    byte[] pattern = plain.pattern();
    Prefix prefix = Prefix.ofPattern(pattern);
    return new Clearing(Invalidation.clearOf(prefix), prefix.isUsable() ? null : pattern);
  }
}
