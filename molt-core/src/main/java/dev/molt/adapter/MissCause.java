package dev.molt.adapter;

/** Why a read did not hit. */
public enum MissCause {
  NEW_KEY(
      "a key that this instance has not seen",
      "Its keys do not repeat. Leave what differs out of the key, or do not cache this."),
  EXPIRED("its TTL had ended", "Its TTL ends before a key is read again. Raise the TTL."),
  CLEARED(
      "the cache was cleared",
      "It is cleared too often. Evict single keys in place of allEntries, or use tags."),
  EVICTED("it was evicted", "Its keys are evicted about as often as they are read."),
  OUTDATED(
      "something that it was built from has changed",
      "What its values are built from changes too often."),
  REDIS_FULL("Redis is full", "Redis is full. 'molt caches' shows what fills it."),
  NOT_STORED(
      "its last load was not stored",
      "Its values are not stored. The log or a DEBUG line says why."),
  UNREADABLE(
      "another version or codec has stored it", "Instances differ in version, codec or classes."),
  UNAVAILABLE(
      "Redis did not answer, or refused",
      "Redis does not answer, or refuses. See the health indicator.");

  /**
   * How much of a cache's misses have one cause.
   *
   * @param share from 0 to 1, estimated from a sample of the keys
   */
  public record Share(MissCause cause, double share, String advice) {}

  private final String reason;
  private final String advice;

  MissCause(String reason, String advice) {
    this.reason = reason;
    this.advice = advice;
  }

  /** Returns the words for one miss. */
  public String reason() {
    return reason;
  }

  /** Returns the sentences for a cache in which this is the commonest cause. */
  public String advice() {
    return advice;
  }
}
