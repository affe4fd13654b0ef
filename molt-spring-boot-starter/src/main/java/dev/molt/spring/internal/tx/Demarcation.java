package dev.molt.spring.internal.tx;

/**
 * What the transaction advice between a cache's advice and its method is going to do.
 *
 * @param apart whether the method runs outside its caller's transaction
 * @param readsUncommitted whether it may see rows that are later rolled back
 */
public record Demarcation(boolean apart, boolean readsUncommitted) {
  public static final Demarcation NONE = new Demarcation(false, false);
}
