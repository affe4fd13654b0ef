package dev.molt.internal.store;

import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.StandingTokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an entry is, and what it depends on.
 *
 * @param entryKey the entry's whole key
 * @param tokens the generation token first, then scopes and tags
 * @param plain where the value lies in the in-place layout
 * @param witness the local cache that wants to see what the store holds, if any
 */
public record Address(
    int stripe,
    Name entry,
    String entryKey,
    List<Name> tokens,
    @Nullable PlainKey plain,
    @Nullable Witness witness) {

  public Address(int stripe, Name entry, List<Name> tokens, @Nullable Witness witness) {
    this(stripe, entry, entry.in(stripe), tokens, null, witness);
  }

  public Address(PlainKey plain, List<Name> tokens, @Nullable Witness witness) {
    this(plain.stripe(), plain.voucher(), plain.voucherKey(), tokens, plain, witness);
  }

  /** Returns the address of a dependency alone, for what goes by its name and its stripe. */
  public static Address of(Dependency on) {
    return new Address(on.stripe(), on.name(), List.of(), null);
  }

  public String leaseKey() {
    return entry.lease().in(stripe);
  }

  public String tokenKey(int index) {
    return tokens instanceof StandingTokens standing
        ? standing.key(index, stripe)
        : tokens.get(index).in(stripe);
  }

  public Name generation() {
    return tokens.get(0);
  }

  /** Returns the same as {@link #names}, for a value that is built from the entry. */
  public List<Dependency> asDependencies() {
    List<Dependency> all = new ArrayList<>(tokens.size() + 1);
    tokens.forEach(token -> all.add(Dependency.of(token, stripe, generation())));
    all.add(new Dependency(entry, stripe, generation(), false));
    return all;
  }

  /** Returns every name whose invalidation reaches the entry. */
  public List<Name> names() {
    List<Name> names = new ArrayList<>(tokens);
    names.add(entry);
    return names;
  }
}
