package dev.molt.testkit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One node's answer to {@code CLUSTER NODES}. */
record ClusterView(List<Member> members) {

  /** One line of the answer; {@code slots} holds single slots and ranges such as {@code 0-5460}. */
  record Member(String id, int port, Set<String> flags, String primaryId, List<String> slots) {
    boolean owns(int slot) {
      return slots.stream()
          .map(range -> range.split("-", -1))
          .anyMatch(
              ends ->
                  Integer.parseInt(ends[0]) <= slot
                      && slot <= Integer.parseInt(ends[ends.length - 1]));
    }

    boolean isSuspect() {
      return flags.contains("fail") || flags.contains("fail?") || flags.contains("handshake");
    }
  }

  static ClusterView of(RedisServer node) {
    String answer = String.valueOf(node.call("CLUSTER", "NODES"));
    return new ClusterView(answer.lines().map(ClusterView::member).toList());
  }

  Optional<Member> at(int port) {
    return members.stream().filter(member -> member.port() == port).findFirst();
  }

  /** Returns each node's primary and slots: what all views must agree on. */
  Map<String, String> layout() {
    return members.stream()
        .collect(Collectors.toMap(Member::id, member -> member.primaryId() + member.slots()));
  }

  private static Member member(String line) {
    List<String> words = List.of(line.trim().split(" ", -1));
    String address = words.get(1);
    return new Member(
        words.get(0),
        Integer.parseInt(address.substring(address.indexOf(':') + 1, address.indexOf('@'))),
        Set.of(words.get(2).split(",", -1)),
        words.get(3),
        words.stream().skip(8).filter(slots -> !slots.startsWith("[")).toList());
  }
}
