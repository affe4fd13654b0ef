package dev.molt.spring.internal.intercept;

import dev.molt.internal.engine.Caller;
import dev.molt.internal.engine.Load;
import org.jspecify.annotations.Nullable;

/**
 * What a cached call inherits from the one that it runs in. On a thread the engine keeps track of
 * it, and between publishers it travels in the Reactor context.
 */
record Nesting(@Nullable Load parent, boolean bypassing) {
  static final Nesting NONE = new Nesting(null, false);

  Caller of(Caller caller) {
    Caller nested = parent == null ? caller : caller.within(parent);
    return bypassing ? nested.bypassingTheCache() : nested;
  }
}
