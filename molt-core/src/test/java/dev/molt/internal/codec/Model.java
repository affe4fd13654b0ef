package dev.molt.internal.codec;

import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Service;

/** The classes of an imaginary application. Few are Serializable, as in Kotlin and with records. */
@SuppressWarnings({"serial", "UnusedVariable"}) // Fields are here to be stored.
final class Model {
  private Model() {}

  enum Colour {
    RED,
    GREEN {
      @Override
      public String toString() {
        return "green";
      }
    }
  }

  record Dto(long id, String name) {}

  record Product(
      long id,
      String sku,
      String name,
      String description,
      BigDecimal price,
      int stock,
      boolean active,
      Colour colour,
      Instant updated,
      List<String> tags) {
    static Product number(int i) {
      return new Product(
          i,
          "SKU-" + i,
          "Product " + i,
          "A plain product for everyday use",
          BigDecimal.valueOf(1999 + i, 2),
          i % 50,
          true,
          Colour.RED,
          Instant.ofEpochSecond(1_700_000_000L + i),
          List.of("new", "sale"));
    }
  }

  record Box<T>(T content) {}

  record Pair(Object left, Object right) {}

  record WithOptional(Optional<Dto> dto, Optional<String> none) {}

  record Typed(List<Dto> list, Set<String> set, Map<Long, Dto> map) {}

  /** Its constructor changes what it is given, so no decoder can rebuild it. */
  record Cents(long amount) {
    Cents {
      amount *= 100;
    }
  }

  /** What Kotlin compiles a data class to. */
  static final class DataClass {
    private final String name;
    private final List<Integer> numbers;

    DataClass(String name, List<Integer> numbers) {
      this.name = Objects.requireNonNull(name);
      this.numbers = numbers;
    }
  }

  /** What Kotlin compiles an object declaration to. */
  static final class Loading {
    public static final Loading INSTANCE = new Loading();

    private Loading() {}
  }

  static final class Node {
    int id;
    Node next;
    List<Node> children = new ArrayList<>();

    static Node chain(int length) {
      Node head = null;
      for (int i = 0; i < length; i++) {
        Node node = new Node();
        node.id = i;
        node.next = head;
        head = node;
      }
      return head;
    }

    static Node cycle() {
      Node parent = new Node();
      Node child = new Node();
      child.id = 1;
      child.next = parent;
      parent.children.add(child);
      return parent;
    }
  }

  /** In a cycle through a set, and hashed by a field that is read after the set. */
  static final class Member {
    final Set<Member> friends = new HashSet<>();
    String name;

    static Member friends() {
      Member a = new Member();
      Member b = new Member();
      a.name = "a";
      b.name = "b";
      a.friends.add(b);
      b.friends.add(a);
      return a;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Member member && Objects.equals(name, member.name);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(name);
    }
  }

  static final class WithReadObject implements Serializable {
    final String text;
    transient int length;

    WithReadObject(String text) {
      this.text = text;
      this.length = text.length();
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      length = text.length();
    }
  }

  static final class WithWriteReplace implements Serializable {
    final transient int number;

    WithWriteReplace(int number) {
      this.number = number;
    }

    private Object writeReplace() {
      return new Form(Integer.toString(number));
    }

    private record Form(String digits) implements Serializable {
      private Object readResolve() {
        return new WithWriteReplace(Integer.parseInt(digits));
      }
    }
  }

  static final class WithReadResolve implements Serializable {
    static final WithReadResolve ONLY = new WithReadResolve();

    private Object readResolve() {
      return ONLY;
    }
  }

  public static final class External implements Externalizable {
    int number;

    public External() {}

    External(int number) {
      this.number = number;
    }

    @Override
    public void writeExternal(ObjectOutput out) throws IOException {
      out.writeInt(number);
    }

    @Override
    public void readExternal(ObjectInput in) throws IOException {
      number = in.readInt();
    }
  }

  static class Base {
    long id;
  }

  static class Derived extends Base implements Serializable {
    Object extra;

    Derived(long id, Object extra) {
      this.id = id;
      this.extra = extra;
    }
  }

  static final class DerivedWithHook extends Derived {
    DerivedWithHook(long id) {
      super(id, null);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
    }
  }

  static final class WithTransientState {
    transient String state;

    WithTransientState(String state) {
      this.state = state;
    }
  }

  static final class ComparesTransient implements Serializable {
    transient String state;

    ComparesTransient(String state) {
      this.state = state;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof ComparesTransient that && Objects.equals(state, that.state);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(state);
    }
  }

  static final class NamedList extends ArrayList<String> {
    final String name;

    NamedList(String name) {
      super(List.of("a"));
      this.name = name;
    }
  }

  interface Projection {
    String getName();
  }

  @Service
  static final class PriceService {}

  static final class Finder {
    final String password = "secret";

    final class Result implements Serializable {
      String password() {
        return password;
      }
    }
  }
}
