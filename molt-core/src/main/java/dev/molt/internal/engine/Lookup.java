package dev.molt.internal.engine;

/** The outcome of looking a key up: a value, or the caller's turn to load. */
public sealed interface Lookup permits Hit, Load, Busy {}
