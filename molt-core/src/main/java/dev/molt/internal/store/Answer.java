package dev.molt.internal.store;

/** The outcome of a step that either applies or does not. */
public sealed interface Answer permits Answer.Given, Unavailable {

  /** The store answered. */
  enum Given implements Answer {
    YES,
    NO;

    public static Given of(boolean yes) {
      return yes ? YES : NO;
    }
  }
}
