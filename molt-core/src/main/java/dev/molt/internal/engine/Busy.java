package dev.molt.internal.engine;

/** Another caller is loading the key. Only the first round of a bulk read sees this. */
enum Busy implements Lookup {
  ELSEWHERE
}
