package dev.molt.internal.local;

import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a copy was built from, as this instance last saw it. Each dependency is tracked and held as
 * a token of the copy's own is, but in its own stripe and so perhaps on another connection.
 */
final class Ingredients {
  static final Ingredients NONE =
      new Ingredients(Dependencies.NONE, List.of(), new long[0], new TokenViews.View[0]);

  /** What the objects for one dependency take. */
  private static final int OVERHEAD = 300;

  final Dependencies list;
  final List<Dependency> all;
  final long[] ids;
  final TokenViews.View[] views;

  private Ingredients(
      Dependencies list, List<Dependency> all, long[] ids, TokenViews.View[] views) {
    this.list = list;
    this.all = all;
    this.ids = ids;
    this.views = views;
  }

  /**
   * Returns the one part that a copy can follow, or null. No writer waits for a wide dependency,
   * and another Molt's reports do not come here.
   */
  static Dependencies.@Nullable Part followable(SharedParts shared, Dependencies list) {
    Dependencies.Part only = list.parts().size() == 1 ? list.parts().get(0) : null;
    return only != null
            && shared.equals(shared.ownerOf(only))
            && only.all().stream().noneMatch(Dependency::wide)
        ? only
        : null;
  }

  static Ingredients take(Dependencies list, Dependencies.Part part, TokenViews tokens) {
    return new Ingredients(list, part.all(), part.ids(), tokens.take(part));
  }

  boolean isEmpty() {
    return views.length == 0;
  }

  long heapBytes() {
    return (long) OVERHEAD * views.length + list.size();
  }

  /** Says whether none is known to have changed, which is enough for an outage copy. */
  boolean seemCurrent() {
    for (int i = 0; i < views.length; i++) {
      if (views[i].id != ids[i]) {
        return false;
      }
    }
    return true;
  }
}
