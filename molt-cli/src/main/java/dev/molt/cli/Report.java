package dev.molt.cli;

import java.util.List;

/** What a command found or did. It is a record, whose components are its JSON. */
interface Report {
  Exit exit();

  /** Returns the text for people, not yet escaped. */
  List<String> lines();
}
