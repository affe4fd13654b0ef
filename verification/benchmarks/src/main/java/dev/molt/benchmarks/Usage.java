package dev.molt.benchmarks;

import org.springframework.cache.interceptor.SimpleKey;

/** How an application with a manager of its own writes values, calls its cache and names keys. */
record Usage(Serializer serializer, Calls calls, Keys keys) {
  static final Usage USUAL = new Usage(Serializer.JDK, Calls.CACHE, Keys.SCALAR);
  static final Usage ANNOTATED = new Usage(Serializer.JDK, Calls.CACHEABLE, Keys.SCALAR);

  enum Serializer {
    JDK,
    JSON
  }

  enum Calls {
    CACHE("`Cache`"),
    CACHEABLE("`@Cacheable`");

    final String label;

    Calls(String label) {
      this.label = label;
    }
  }

  enum Keys {
    /** As in {@code products::42}. */
    SCALAR("scalar key"),
    /** What Spring makes of a method's two arguments. */
    COMPOSITE("composite key"),
    /** As in {@code shop:products::42}, which a clear of {@code shop:*} reaches too. */
    PREFIXED("two-part prefix");

    final String label;

    Keys(String label) {
      this.label = label;
    }

    Object of(Long id) {
      return this == COMPOSITE ? new SimpleKey("eu", id) : id;
    }
  }

  String label() {
    return serializer + ", " + calls.label;
  }
}
