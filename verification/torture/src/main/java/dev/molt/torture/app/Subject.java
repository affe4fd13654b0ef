package dev.molt.torture.app;

import java.util.List;
import java.util.Locale;

/** The cache that is tortured: Molt, or a control that the checker must catch. */
public enum Subject {
  MOLT,
  REDIS_CACHE_MANAGER,
  /** A fill does not need the lease under which its load began. */
  NO_FILL_FENCE,
  /** A put does not need the lease that it took before its method ran. */
  NO_PUT_FENCE,
  /** Entries do not depend on the tokens of their tags and scopes. */
  NO_TAG_TOKENS,
  /** A transaction's snapshot fills, however old it is. */
  NO_MARKS,
  /** Molt does not see transactions, so it does not wait for their end. */
  NO_TRANSACTIONS,
  /** An invalidation that fails is forgotten. */
  NO_JOURNAL,
  /** Tokens from before a restart or a failover still count. */
  NO_HISTORY_CHECK,
  /** The near cache does not hear of other instances' changes. */
  NO_TRACKING,
  /** The writer of a key that a near cache holds does not wait. */
  NO_WAIT,
  /** A near cache goes on serving while its connection may be behind. */
  NO_WINDOW,
  /** The TTL counts from the fill, not from when the source was read. */
  NO_TTL_FROM_READ,
  /** Entries do not depend on the tokens of the shorter prefixes that their keys start with. */
  NO_PREFIX_TOKENS,
  /** A valid voucher is a hit, even if its plain key has been deleted or replaced. */
  NO_BYTE_CHECK,
  /** A hit does not need its dependencies to be current. */
  NO_DEPENDENCY_CHECK,
  /** A page is stored although an entry that it has read was invalidated during its load. */
  NO_ENTRY_CLAIMS,
  /** The same for a tag that comes from its value, and for the rows that it has read. */
  NO_TAG_CLAIMS,
  /** The near cache does not hear of changes to the entries that a copy was built from. */
  NO_ANCHOR_TRACKING;

  /** Says whether only pages show what the subject lacks. The other controls do without them. */
  boolean concernsPages() {
    return compareTo(NO_DEPENDENCY_CHECK) >= 0;
  }

  /** Returns the modes in which the subject can show what it lacks. */
  public List<Mode> modes() {
    return switch (this) {
      case REDIS_CACHE_MANAGER -> List.of(Mode.IN_PLACE);
      case NO_PREFIX_TOKENS -> List.of(Mode.IN_PLACE, Mode.MIXED);
      case NO_BYTE_CHECK -> List.of(Mode.MIXED);
      default -> concernsPages() ? List.of(Mode.COMPACT, Mode.IN_PLACE) : List.of(Mode.values());
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
