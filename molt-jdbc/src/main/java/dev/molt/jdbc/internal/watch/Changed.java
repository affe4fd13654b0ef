package dev.molt.jdbc.internal.watch;

import dev.molt.adapter.Change;
import dev.molt.adapter.Facts;
import dev.molt.jdbc.internal.sql.Writes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What some statements have written, and under which catalogues that was worked out. Any thread may
 * use it.
 */
final class Changed {
  final Writes writes = new Writes();
  final Set<Shape> shapes = new HashSet<>(2);

  /** A write of everything needs no catalogue. */
  synchronized void add(@Nullable Shape shape, Consumer<Writes> write) {
    if (shape != null) {
      shapes.add(shape);
    }
    write.accept(writes);
  }

  /** Takes one that no other thread uses. */
  synchronized void addAll(Changed other) {
    shapes.addAll(other.shapes);
    writes.addAll(other.writes);
  }

  synchronized Changed copy() {
    Changed copy = new Changed();
    copy.addAll(this);
    return copy;
  }

  synchronized boolean isEmpty() {
    return writes.isEmpty();
  }

  synchronized boolean reaches(String fact) {
    return writes.reaches(fact);
  }

  /** Returns its invalidations. They are exact only under catalogues that are in force. */
  List<Change> changesIn(Facts facts) {
    List<Change> all = new ArrayList<>();
    if (writes.changesSchema()) {
      shapes.forEach(shape -> all.add(facts.invalidation(shape.database.fact)));
    }
    if (writes.ofEverything() != null
        || shapes.stream().anyMatch(shape -> shape.agreeWith(facts) == 0)) {
      all.add(facts.invalidationOfAll());
    } else {
      writes.facts().keySet().forEach(fact -> all.add(facts.invalidation(fact)));
    }
    return all;
  }
}
