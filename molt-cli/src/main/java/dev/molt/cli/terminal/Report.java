package dev.molt.cli.terminal;

import java.util.List;

/** What a command found or did. It is a record, whose components are its JSON. */
public interface Report {
  Exit exit();

  /** Returns the text for people, not yet escaped. */
  List<String> lines();
}
