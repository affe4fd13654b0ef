package dev.molt.torture.ledger;

/** What the processes count. Every read that is checked has exactly one verdict. */
public enum Count {
  OPERATIONS("operations"),
  WRITES("  committed writes"),
  ROLLBACKS("  rolled-back writes"),
  DEMARCATED("  with a propagation and a cache annotation on one method"),
  JPA("  requests with JPA and open-in-view"),
  R2DBC("  with R2DBC"),
  MYBATIS("  with MyBatis"),
  WATCHING("  reads of rows that all processes read in a loop"),
  PAGES("  reads of pages that are built from rows, three levels deep"),
  PAGE_HITS("    of those, hits"),
  NEAR_PAGES("    of those, from a near cache"),
  REFUSED("  refused by the load limit"),
  FAILED("  failed in the database"),
  READS("values checked"),
  LOADS("  loaded from the database"),
  NEAR_HITS("  from a near cache"),
  CURRENT("  current, or replaced by a write that had not returned"),
  NOT_YET_INVALIDATED("  old: within its TTL, and nothing had invalidated it"),
  UNACKNOWLEDGED("  old: the invalidation was waiting in a journal"),
  DEPOSED("  old: the reader or the writer was talking to a deposed primary"),

  OVERLAPPED("  old: its load or put overlapped the plain process's invalidation"),
  PLAIN_BYTES("  old: a bare get took bytes that the plain process had stored"),
  PLAIN_LOST("  old: the plain process's invalidation had failed"),
  RELAYED("versions that count as acknowledged because the outbox had emptied"),
  DECODED("values that Molt read with the application's serializer"),
  PLAIN_WRITES("acknowledged invalidations of the plain process"),
  PLAIN_FAILED("failed operations of the plain process"),
  PLAIN_CURRENT("current values that the plain process read"),
  PLAIN_OLD("old values that the plain process read"),
  P2("violations of P2 (old after an acknowledged invalidation, or uncommitted)"),
  P3("violations of P3 (old after keys were lost or came back)"),
  P7("violations of P7 (older than the TTL, or a key that never expires)"),
  P8("violations of P8 (old after the plain process's acknowledged invalidation)"),
  OTHER("other violations (an exception, or another row's value)");

  private final String label;

  Count(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  public boolean needsPlainProcess() {
    return this == OVERLAPPED || this == P8 || name().startsWith("PLAIN_");
  }

  public boolean isViolation() {
    return compareTo(P2) >= 0;
  }
}
