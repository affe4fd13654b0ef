package dev.molt.jdbc;

import java.util.List;
import java.util.Map;

/**
 * What {@link AutoEvict} has seen on this instance since it started. Each list has the most
 * frequent first. No text holds a value.
 *
 * @param caches by their names
 * @param notUnderstood the statements that depend on every write, or invalidate everything
 */
public record Explanation(Map<String, OfCache> caches, List<Count> notUnderstood) {
  /**
   * One cache.
   *
   * @param dependsOn the tables and keys, each with the number of loads
   * @param invalidatedBy the statements, each with how often it reached something that was loaded
   *     here
   * @param notStored the reasons, each with the number of loads
   */
  public record OfCache(List<Count> dependsOn, List<Count> invalidatedBy, List<Count> notStored) {}

  /** Something, and how often it was seen. */
  public record Count(String what, long times) {}
}
