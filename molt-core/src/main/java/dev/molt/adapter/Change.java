package dev.molt.adapter;

/** An evict, a clear or a put. It does nothing until a {@link Transaction} is given it. */
public interface Change {}
