package dev.molt.drills;

/**
 * One HTTP request and what came of it.
 *
 * @param sentAt in milliseconds since the epoch, the clock that all processes share
 * @param status the HTTP status, or 0 if no answer came
 * @param queried whether the request itself read the database
 * @param cacheMillis time spent in the cache, measured in the shop; with no answer, the whole wait
 * @param wrong whether it returned another product, or a price older than one already confirmed
 */
record Call(
    boolean read,
    long product,
    long sentAt,
    double millis,
    int status,
    boolean queried,
    double cacheMillis,
    boolean wrong) {

  boolean failed() {
    return status / 100 != 2;
  }

  /** Returns whether the shop said at once that it is overloaded. */
  boolean refused() {
    return status == 503;
  }

  boolean hit() {
    return read && !failed() && !queried;
  }
}
