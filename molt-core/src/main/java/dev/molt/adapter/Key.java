package dev.molt.adapter;

/** A user's key with its scopes and tags resolved. Keys that get the same answer are equal. */
public interface Key {
  /** Returns the key as the user gave it. */
  Object user();

  /** Says whether the other key is equal and has the same tags too. */
  boolean isSameEntry(Key other);
}
