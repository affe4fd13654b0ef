package dev.molt.adapter;

import org.jspecify.annotations.Nullable;

/** What an adapter can do across the caches of one Molt. */
public interface Engine {
  /** Returns what invalidates the entries with this tag. */
  Change tagInvalidation(String tag);

  /** Returns what invalidates the entries of one scope. */
  Change scopeInvalidation(String name, String value);

  /** Returns what invalidates every entry that has a tag or a scope. */
  Change allTagsInvalidation();

  /** Has tags also reach in-place entries, even if this instance opens no such cache. */
  void reachInPlace();

  /**
   * Has the API's own calls take part in a framework's transactions, where they are in no unit of
   * work.
   */
  void follow(Surroundings framework);

  /**
   * Says that another client in this process is about to change a Redis key, and returns what to
   * run once when that has ended. No read after it gets a near copy from before.
   *
   * @param key null for any keys
   */
  Runnable beginOtherWrite(byte @Nullable [] key);

  /**
   * Has a watcher see the loads of the caches with {@code auto-evict}, and returns the group's
   * facts.
   *
   * @throws IllegalStateException if there is a watcher already
   */
  Facts watch(String group, Watcher watcher);

  /** Returns the overrides of this Molt's service. */
  Overrides overrides();

  /** Closes every connection to Redis. Until {@link #resume}, calls fare as in an outage. */
  void suspend();

  /** Connects again, and waits a few seconds at most. */
  void resume();

  /** Returns the rows of this Molt. The name is empty for an application's main one. */
  Mailbox mailbox(String name);
}
