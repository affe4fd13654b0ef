package dev.molt.spring.internal.cache;

import java.util.Map;
import java.util.function.Supplier;

/** Gives a call its values of the scopes and variants that one cache declares. */
public interface Scopes {
  Map<String, String> onThisThread();

  /** What a subscriber's context says replaces what the calling thread said. */
  Map<String, String> refine(Map<String, String> known, Supplier<Map<Object, Object>> subscriber);
}
