package dev.molt.spring.internal.tx;

/**
 * How the read-write transactions that ran inside a method have ended. With the cache's advice
 * outside the transaction's, nothing else tells what the method's value or exception stands for.
 *
 * @param committed whether one may have committed
 * @param rolledBack whether one may have been rolled back, in whole or to a savepoint
 */
public record Outcome(boolean committed, boolean rolledBack) {
  public static final Outcome NONE = new Outcome(false, false);
}
