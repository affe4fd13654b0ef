package dev.molt.spring.internal.outbox;

import dev.molt.internal.engine.Engine;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.store.Invalidation;
import java.util.List;
import java.util.stream.Stream;

/**
 * Says which rows belong to one Molt. Other services may keep their rows in the same table and use
 * another Redis, and so may this service's other managers.
 *
 * @param manager the manager that has this Molt to itself, or empty for the application's main one
 */
record Mailbox(Engine engine, String manager) {
  /** Rows of the compact layout keep the namespace under which every release looks for them. */
  String namespaceOf(List<Invalidation> row) {
    boolean compact = row.stream().noneMatch(one -> isInPlace(one.parent().head()));
    return compact && manager.isEmpty() ? row.get(0).parent().head() : own();
  }

  List<String> namespaces() {
    Stream<String> compact =
        engine.namespaces().stream()
            .map(Namespace::head)
            .filter(head -> manager.isEmpty() && !isInPlace(head));
    return Stream.concat(Stream.of(own()), compact).toList();
  }

  private static boolean isInPlace(String head) {
    return head.equals(Namespace.IN_PLACE.head());
  }

  private String own() {
    return Namespace.IN_PLACE.head() + engine.namespace().head() + Namespace.escape(manager);
  }
}
