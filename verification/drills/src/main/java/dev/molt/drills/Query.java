package dev.molt.drills;

import java.util.List;

/**
 * One read of the database by a shop.
 *
 * @param running how many reads that instance had under way, this one included
 * @param poolExhausted whether every pooled connection was in use when it began
 */
record Query(long at, int running, boolean poolExhausted) {
  static Query parse(String text) {
    List<String> parts = List.of(text.split(",", -1));
    return new Query(
        Long.parseLong(parts.get(0)),
        Integer.parseInt(parts.get(1)),
        Boolean.parseBoolean(parts.get(2)));
  }
}
