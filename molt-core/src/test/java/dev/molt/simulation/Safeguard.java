package dev.molt.simulation;

/** What the store's double can leave out, to show that the simulation notices. */
enum Safeguard {
  /** A fill needs the lease under which its load began. */
  FILL_FENCE,
  /** A put needs the lease that it took before its value was made. */
  PUT_FENCE,
  /** A snapshot that is older than the last invalidation does not fill. */
  MARK,
  /** An invalidation that failed is sent again. */
  JOURNAL,
  /** The near cache hears of changes. */
  TRACKING,
  /** The writer of a held key waits one window. */
  WAIT,
  /** It waits even if a racing evict has just removed the entry. */
  SECOND_EVICT,
  /** It waits if the record of holds is missing. */
  LOST_RECORD,
  /** It waits if another writer has only just started the record again. */
  YOUNG_RECORD,
  /** Holders hear that their record has started again. */
  ALARM,
  /** A reader serves no copy while its connection may be behind. */
  WINDOW,
  /** A load that closely follows an invalidation reads no copy that the same batch waits for. */
  SHUTTING,
  /** A hit needs the ids of its dependencies. */
  DEPENDENCY_CHECK,
  /** A load stores only if no dependency was invalidated while it ran. */
  SETTLING,
  /** Marks that were lost count as an invalidation of every name under their token. */
  LOST_MARKS,
  /** A dependency whose token or anchor was lost counts as invalidated. */
  LOST_TOKEN,
  /** The near cache hears of changes to a copy's dependencies. */
  DEPENDENCY_TRACKING,
  /** The writers of those dependencies wait. */
  DEPENDENCY_HOLDS
}
