package dev.molt;

import dev.molt.internal.cache.CacheSpec;
import dev.molt.internal.codec.AllowedClasses;
import dev.molt.internal.codec.DefaultCodec;
import dev.molt.internal.codec.Encryption;
import dev.molt.internal.codec.JsonCodec;
import dev.molt.internal.engine.DefaultCacheEngine;
import dev.molt.internal.engine.DefaultEngine;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.guard.LoadLimit;
import dev.molt.internal.read.ReadPath;
import dev.molt.internal.store.InProcessStore;
import dev.molt.internal.warm.HotSet;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.Codec;
import dev.molt.spi.Layout;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Wires caches from their settings and from what the caches of one Molt share. */
final class CacheFactory {
  private static final Duration HOT_SET_LIFE = Duration.ofDays(7);

  /** What {@link MoltBuilder} says about all caches. */
  record Shared(
      String service,
      @Nullable String environment,
      AllowedClasses allowed,
      ClassLoader loader,
      boolean hasKeySecret,
      boolean migrating,
      @Nullable Encryption encryption,
      Consumer<CacheBuilder<?, ?>> defaults,
      Consumer<CacheBuilder<?, ?>> overrides) {}

  private final DefaultEngine engine;
  private final Shared shared;
  private final Codec defaultCodec;
  private final Map<String, Codec> json = new ConcurrentHashMap<>();
  private final Map<String, LoadLimit> sharedLimits = new ConcurrentHashMap<>();

  CacheFactory(DefaultEngine engine, Shared shared) {
    this.engine = engine;
    this.shared = shared;
    defaultCodec = new DefaultCodec(shared.allowed, shared.loader);
  }

  <K, V> CacheSpec specify(String name, Type type, Consumer<CacheBuilder<K, V>> own) {
    CacheBuilder<K, V> builder = new CacheBuilder<>(name, shared.service);
    shared.defaults.accept(builder);
    builder.endDefaults();
    own.accept(builder);
    shared.overrides.accept(builder);
    return specify(builder, type);
  }

  private CacheSpec specify(CacheBuilder<?, ?> builder, Type type) {
    CacheSettings settings = builder.settings();
    CacheSpec.Hooks hooks = builder.hooks();
    SettingRules rules = builder.rules();
    rules.check(settings, hooks);
    rules.require(
        settings.layout() == Layout.COMPACT || !(engine.shared().store instanceof InProcessStore),
        "layout",
        "is 'in-place', which needs Redis.");
    rules.require(
        !settings.hashKeys() || shared.hasKeySecret,
        "hash-keys",
        "needs a secret. Set key-secret.");
    rules.require(
        !settings.encrypt() || shared.encryption != null,
        "encrypt",
        "needs a key. Set encryption-keys.");
    Integer maxLoads = settings.maxLoads();
    return new CacheSpec(
        settings,
        settings.layout() == Layout.IN_PLACE
            ? Namespace.IN_PLACE
            : Namespace.of(shared.environment, settings.service()),
        type,
        codec(builder),
        shared.allowed,
        settings.encrypt() ? shared.encryption : null,
        maxLoads == null ? null : limit(rules, "max-loads", maxLoads),
        limit(rules, "max-loads-degraded", settings.maxLoadsDegraded()),
        shared.migrating,
        hooks);
  }

  private Codec codec(CacheBuilder<?, ?> builder) {
    Codec custom = builder.customCodec();
    if (custom != null) {
      return custom;
    }
    return builder.isJson()
        ? json.computeIfAbsent("json", unused -> JsonCodec.create(shared.allowed, shared.loader))
        : defaultCodec;
  }

  /** Caches that keep the default share one limit, as they usually share one database. */
  private LoadLimit limit(SettingRules rules, String setting, int size) {
    return rules.own().contains(setting)
        ? new LoadLimit(size, engine.shared().scheduler)
        : sharedLimits.computeIfAbsent(
            setting + size, unused -> new LoadLimit(size, engine.shared().scheduler));
  }

  <K, V> DefaultMoltCache<K, V> open(CacheSpec spec) {
    DefaultCacheEngine cache = engine.open(spec);
    HotSet hotSet =
        spec.settings().hotSet() == null ? null : new HotSet(cache.reads(), shelf(spec));
    return new DefaultMoltCache<>(cache, hotSet, Map.of());
  }

  /** The hot set is saved in a cache of its own, which a clear of its owner leaves alone. */
  private ReadPath shelf(CacheSpec owner) {
    CacheSettings settings = owner.settings();
    CacheBuilder<Object, Object> builder =
        new CacheBuilder<>(settings.name() + "#hot-set", shared.service)
            .ttl(HOT_SET_LIFE)
            .noNearCache()
            .maxValueSize(128 << 20)
            .encrypt(settings.encrypt());
    return engine.open(specify(builder, Object.class)).reads();
  }
}
