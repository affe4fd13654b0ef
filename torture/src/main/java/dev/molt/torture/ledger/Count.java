package dev.molt.torture.ledger;

/** What the processes count. Every read that is checked has exactly one verdict. */
public enum Count {
  OPERATIONS("operations"),
  WRITES("  committed writes"),
  ROLLBACKS("  rolled-back writes"),
  REFUSED("  refused by the load limit"),
  FAILED("  failed in the database"),
  READS("values checked"),
  LOADS("  loaded from the database"),
  CURRENT("  current, or replaced by a write that had not returned"),
  NOT_YET_INVALIDATED("  old: within its TTL, and nothing had invalidated it"),
  UNACKNOWLEDGED("  old: the invalidation was waiting in a journal"),
  DEPOSED("  old: the reader or the writer was talking to a deposed primary"),
  NEAR("  old: the near cache had not heard yet"),
  P2("violations of P2 (old after an acknowledged invalidation, or uncommitted)"),
  P3("violations of P3 (old after keys were lost or came back)"),
  P7("violations of P7 (older than the TTL, or a key that never expires)"),
  OTHER("other violations (an exception, or another row's value)");

  private final String label;

  Count(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  public boolean isViolation() {
    return compareTo(P2) >= 0;
  }
}
