package dev.molt.internal.cache;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Shows which part of some keys never repeats, and nothing of their content. */
final class KeyShape {
  private static final Pattern PART = Pattern.compile("[\\[\\](){},|=: ]+|[^\\[\\](){},|=: ]+");
  private static final Pattern SEPARATOR = Pattern.compile("[\\[\\](){},|=: ]+");

  /** What stands before one of these is a cache's, a class's or a field's name. */
  private static final Pattern AFTER_A_NAME = Pattern.compile("(?:=|::|\\|| ?[\\[({]).*");

  private KeyShape() {}

  /**
   * Returns something like {@code search::Query[text=_, at=<differs>]}, if most keys have one form.
   */
  static Optional<String> of(Collection<String> keys) {
    List<List<String>> alike =
        keys.stream()
            .map(key -> PART.matcher(key).results().map(MatchResult::group).toList())
            .collect(Collectors.groupingBy(List::size))
            .values()
            .stream()
            .max(Comparator.comparingInt(List::size))
            .orElse(List.of());
    if (alike.size() < 3) {
      return Optional.empty();
    }
    List<String> first = alike.get(0);
    StringBuilder shape = new StringBuilder();
    for (int i = 0; i < first.size(); i++) {
      int at = i;
      long distinct = alike.stream().map(parts -> parts.get(at)).distinct().count();
      boolean isName =
          distinct == 1 && i + 1 < first.size() && AFTER_A_NAME.matcher(first.get(i + 1)).matches();
      if (isName || SEPARATOR.matcher(first.get(i)).matches()) {
        shape.append(first.get(i));
      } else {
        shape.append(distinct == alike.size() ? "<differs>" : "_");
      }
    }
    return Optional.of(shape.toString());
  }
}
