package dev.molt.internal.engine;

/** Another caller is loading the key, or a warm-up cannot store it. Only bulk reads see this. */
enum Busy implements Lookup {
  ELSEWHERE
}
