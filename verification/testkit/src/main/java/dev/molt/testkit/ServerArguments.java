package dev.molt.testkit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A test's redis-server arguments, and what the kit must know of them to get in itself. */
record ServerArguments(List<String> words, @Nullable String password, Map<String, String> renamed) {

  /** A command that the test disables is gone under its name, but stays open to the kit. */
  static ServerArguments of(List<String> given) {
    List<String> words = new ArrayList<>(given);
    Map<String, String> renamed = new HashMap<>();
    String password = null;
    for (int i = 0; i + 1 < words.size(); i++) {
      if (words.get(i).equals("--requirepass")) {
        password = words.get(i + 1);
      } else if (words.get(i).equals("--rename-command") && i + 2 < words.size()) {
        String name = words.get(i + 1).toUpperCase(Locale.ROOT);
        if (List.of("", "\"\"", "''").contains(words.get(i + 2))) {
          words.set(i + 2, "testkit-" + name);
        }
        renamed.put(name, words.get(i + 2));
      }
    }
    if (password != null) {
      words.addAll(0, List.of("--masterauth", password));
    }
    return new ServerArguments(words, password, renamed);
  }

  List<String> translate(String... command) {
    List<String> translated = new ArrayList<>(List.of(command));
    translated.set(0, renamed.getOrDefault(command[0].toUpperCase(Locale.ROOT), command[0]));
    return translated;
  }
}
