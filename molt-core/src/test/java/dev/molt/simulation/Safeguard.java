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
  TRACKING
}
