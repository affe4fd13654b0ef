package dev.molt.internal.format;

/**
 * A Redis key with its stripe left open.
 *
 * @param head {@code cache:[<environment>:]<service>:}
 * @param tail {@code <kind>:<cache>:<scope>:<key>}
 */
public record Name(String head, String tail) {

  /** Returns the whole key in one stripe. */
  public String in(int stripe) {
    return tagged(Stripes.tag(stripe));
  }

  /** Returns the whole key with any hash tag. */
  public String tagged(String tag) {
    return head + '{' + tag + "}:" + tail;
  }

  /** Returns the name of this entry's lease. */
  public Name lease() {
    return new Name(head, 'l' + tail.substring(1));
  }

  /** Returns the name of the list of the latest marks on this token. */
  public Name marks() {
    return new Name(head, 'm' + tail.substring(1));
  }

  /** Returns the name of the record of what near caches hold in this namespace. */
  public Name holds() {
    return new Name(head, "n:");
  }

  /** Returns the name of the key that changes when that record starts again. */
  public Name alarm() {
    return new Name(head, "a:");
  }

  /** Returns what stands for this name in that record. The language fixes it for all JVMs. */
  public int hash() {
    return tail.hashCode();
  }

  /** Says whether this is a generation token or the token of all tags, which cover other names. */
  public boolean isParent() {
    return tail.startsWith("t:")
        && tail.indexOf(':', 2) == tail.length() - 2
        && tail.endsWith("::");
  }

  /** Returns the one stripe in which an invalidation of this token in all stripes leaves a mark. */
  public int home() {
    return Stripes.of("", tail);
  }
}
