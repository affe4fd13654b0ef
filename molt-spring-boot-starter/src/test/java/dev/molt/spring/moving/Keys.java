package dev.molt.spring.moving;

import java.util.HashMap;
import java.util.Locale;

/** Key classes as applications write them, most with an equals and a toString that disagree. */
final class Keys {
  private Keys() {}

  enum Colour {
    RED,
    GREEN
  }

  record Sku(String brand, int number) {}

  record UserId(long value) {
    @Override
    public String toString() {
      return Long.toString(value);
    }
  }

  record Email(String address) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Email email && email.address.equalsIgnoreCase(address);
    }

    @Override
    public int hashCode() {
      return address.toLowerCase(Locale.ROOT).hashCode();
    }
  }

  static class Paged {
    int page;
  }

  /** As Lombok's {@code @Data} with {@code @ToString(callSuper = true)}: equals omits the page. */
  static final class Search extends Paged {
    private final String term;

    Search(String term, int page) {
      this.term = term;
      this.page = page;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Search search && search.term.equals(term);
    }

    @Override
    public int hashCode() {
      return term.hashCode();
    }

    @Override
    public String toString() {
      return "Search(super=Paged(page=" + page + "), term=" + term + ")";
    }
  }

  static final class Customer {
    private final long id;
    private final String language;

    Customer(long id, String language) {
      this.id = id;
      this.language = language;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Customer customer && customer.id == id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }

    @Override
    public String toString() {
      return "Customer(id=" + id + ", language=" + language + ")";
    }
  }

  static final class PagedFilters extends HashMap<String, String> {
    private static final long serialVersionUID = 1;

    private final int page;

    PagedFilters(int page) {
      this.page = page;
      put("brand", "acme");
    }

    @Override
    public String toString() {
      return super.toString() + " page " + page;
    }
  }

  /** It has no equals, and does not print its tenant. */
  static final class Report {
    final String tenant;
    private final String name;

    Report(String tenant, String name) {
      this.tenant = tenant;
      this.name = name;
    }

    @Override
    public String toString() {
      return "Report(" + name + ")";
    }
  }
}
