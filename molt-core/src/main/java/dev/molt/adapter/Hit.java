package dev.molt.adapter;

import org.jspecify.annotations.Nullable;

/** A value that needs no load. Null is a cached "not found". */
public record Hit(@Nullable Object value) {}
