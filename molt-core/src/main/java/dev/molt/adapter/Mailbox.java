package dev.molt.adapter;

import java.util.List;
import java.util.Optional;

/** Turns one Molt's changes into the rows of an {@link Outbox}, and back. */
public interface Mailbox {
  /** A row, in ASCII text. */
  record Row(String namespace, String text) {}

  /** Returns the row for those of the changes that are this Molt's, if there are any. */
  Optional<Row> rowOf(List<Change> changes);

  /** Returns the namespaces of the rows that this Molt must deliver. */
  List<String> namespaces();

  /** Returns a row's changes, or throws {@link IllegalArgumentException} for any other text. */
  List<Change> changesOf(String text);

  /** Says whether Redis can be reached now for some of the changes. */
  boolean canDeliver(List<Change> changes);
}
