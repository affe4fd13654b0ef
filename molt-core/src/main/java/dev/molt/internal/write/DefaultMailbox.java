package dev.molt.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.adapter.Change;
import dev.molt.adapter.Mailbox;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Invalidation;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One Molt's outbox rows. A row holds its invalidations in the order of their batch, as ASCII text,
 * which every database and character set keeps. Other services may keep their rows in the same
 * table and use another Redis, and so may this service's other Molts.
 *
 * @param name is empty for the application's main Molt
 */
public record DefaultMailbox(SharedParts shared, String name) implements Mailbox {
  /** Past this many invalidations, a row names whole caches instead of keys. */
  private static final int MOST = 1_000;

  @Override
  public Optional<Row> rowOf(List<Change> changes) {
    List<Invalidation> row =
        Batch.inOrder(
            DefaultTransaction.pending(changes).stream()
                .filter(one -> one.shared().equals(shared))
                .toList());
    if (row.size() > MOST) {
      row =
          Batch.inOrder(
              stepsOf(
                  row.stream()
                      .map(one -> one.widened().map(wide -> wide.in(Stripes.ALL)).orElse(one))));
    }
    if (row.isEmpty()) {
      return Optional.empty();
    }
    // Rows of the compact layout keep the namespace under which every release looks for them.
    boolean compact =
        name.isEmpty() && row.stream().noneMatch(one -> isInPlace(one.parent().head()));
    String text =
        row.stream()
            .map(one -> URLEncoder.encode(one.toText(), UTF_8))
            .collect(Collectors.joining(" "));
    return Optional.of(new Row(compact ? row.get(0).parent().head() : ownNamespace(), text));
  }

  @Override
  public List<Change> changesOf(String text) {
    return List.copyOf(
        stepsOf(
            Stream.of(text.split(" "))
                .map(one -> Invalidation.fromText(URLDecoder.decode(one, UTF_8)))));
  }

  private List<PendingChange> stepsOf(Stream<Invalidation> invalidations) {
    return invalidations.map(one -> PendingChange.acrossCaches(shared, List.of(one))).toList();
  }

  @Override
  public boolean canDeliver(List<Change> changes) {
    return DefaultTransaction.pending(changes).stream()
        .flatMap(change -> change.invalidations().stream())
        .anyMatch(shared.store::canReach);
  }

  @Override
  public List<String> namespaces() {
    Stream<String> compact =
        shared.namespaces.stream()
            .map(Namespace::head)
            .filter(head -> name.isEmpty() && !isInPlace(head));
    return Stream.concat(Stream.of(ownNamespace()), compact).toList();
  }

  /** Facts count too, because all services share them as well. */
  private static boolean isInPlace(String head) {
    return head.startsWith(Namespace.IN_PLACE.head());
  }

  private String ownNamespace() {
    return Namespace.IN_PLACE.head() + shared.namespace.head() + Namespace.escape(name);
  }
}
