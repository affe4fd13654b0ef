package dev.molt.internal.format;

/**
 * Something that a value was built from: a token, or another entry. An entry's id is its anchor's.
 *
 * @param parent the token of the same stripe that covers it, and whose mark its invalidation sets
 * @param wide whether it stands for everything under a parent, and so changes with its mark too
 */
public record Dependency(Name name, int stripe, Name parent, boolean wide) {
  /** Returns the dependency on a name of an entry that has this generation token. */
  public static Dependency of(Name name, int stripe, Name generation) {
    Name parent =
        name.isParent()
            ? name
            : name.tail().startsWith("t::") ? new Namespace(name.head()).allTags() : generation;
    return new Dependency(name, stripe, parent, false);
  }

  public static Dependency wide(Name parent, int stripe) {
    return new Dependency(parent, stripe, parent, true);
  }

  public boolean isEntry() {
    return name.tail().startsWith("e:");
  }

  /** Returns the Redis key that holds its id. */
  public String key() {
    return (isEntry() ? name.lease() : name).in(stripe);
  }

  /** Returns the id that its key's bytes give it, or 0. It does not look at a token's history. */
  public long idIn(byte[] stored) {
    if (isEntry() || !Tokens.isToken(stored)) {
      return isEntry() ? Anchors.id(stored) : 0;
    }
    return wide ? Tokens.wideId(Tokens.id(stored), Tokens.mark(stored)) : Tokens.id(stored);
  }

  /** Says whether each invalidation of it leaves a mark on its parent in this stripe. */
  public boolean isMarked() {
    return isEntry() || (!name.equals(parent) && stripe == name.home());
  }
}
