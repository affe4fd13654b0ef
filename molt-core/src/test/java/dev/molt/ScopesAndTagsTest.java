package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScopesAndTagsTest {

  private static void fill(List<MoltCache<Object, String>> views) {
    for (int i = 0; i < views.size(); i++) {
      String value = "view " + i;
      assertThat(views.get(i).get("k", key -> value)).isEqualTo(value);
    }
  }

  private static List<Boolean> present(List<MoltCache<Object, String>> views) {
    return views.stream().map(view -> view.getIfPresent("k") != null).toList();
  }

  @ParameterizedTest
  @EnumSource
  void aTenantIsClearedInOneCacheOrInAll(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      Molt molt = fleet.instance();
      var orders = Fleet.open(molt, "orders", c -> c.scopes("tenant"));
      var users = Fleet.open(molt, "users", c -> c.scopes(" Tenant "));
      var views =
          List.of(
              orders.scoped("tenant", "a"),
              orders.scoped("tenant", "b"),
              users.scoped("TENANT", "a"));
      fill(views);
      views.get(0).clear();
      assertThat(present(views)).containsExactly(false, true, true);
      fill(views);
      present(views);
      fleet.instance().clearScope("Tenant", "a");
      assertThat(present(views)).containsExactly(false, true, false);
      fill(views);
      views.get(1).evict("k");
      assertThat(present(views)).containsExactly(true, false, true);
      fill(views);
      orders.clear();
      assertThat(present(views)).containsExactly(false, false, true);
    }
  }

  @Test
  void scopeValuesCannotPassForEachOtherOrForKeys() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(c -> c.scopes("a", "b"));
      cache.scoped("a", "1,b=2").scoped("b", "3").put("k", "first");
      cache.scoped("a", "1").scoped("b", "2:x").put("k", "second");
      assertThat(cache.scoped("a", "1").scoped("b", "2,b=3").getIfPresent("k")).isNull();
      assertThat(cache.scoped("a", "1").scoped("b", "2").getIfPresent("x:k")).isNull();
      assertThat(cache.scoped("b", "3").scoped("a", "1,b=2").getIfPresent("k")).isEqualTo("first");
    }
  }

  @Test
  void clearingAViewWithTwoScopesLeavesTheOtherCombinationsOfAnotherTenant() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.scopes("tenant", "shop"));
      var views =
          List.of(
              cache.scoped("tenant", "a").scoped("shop", "1"),
              cache.scoped("tenant", "b").scoped("shop", "1"));
      fill(views);
      views.get(0).clear();
      assertThat(present(views)).containsExactly(false, true);
    }
  }

  @Test
  void aCallWithoutItsScopeIsRefused() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.scopes("tenant").variants("locale"));
      assertThatThrownBy(() -> cache.get("k", key -> "v"))
          .hasMessageContainingAll("'items'", "'tenant'");
      assertThatThrownBy(() -> cache.evict("k")).hasMessageContaining("'tenant'");
      assertThatThrownBy(() -> cache.scoped("tenant", "a").getIfPresent("k"))
          .hasMessageContaining("'locale'");
      assertThatThrownBy(() -> cache.scoped("tennant", "a"))
          .hasMessageContaining("no scope or variant 'tennant'");
      assertThatThrownBy(() -> cache.scoped("tenant", " ")).hasMessageContaining("blank");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anEvictOrAPutReachesEveryLocaleOfAnId(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var cache = fleet.cache(c -> c.scopes("tenant").variants("locale"));
      var a = cache.scoped("tenant", "a");
      var views =
          List.of(
              a.scoped("locale", "de"),
              a.scoped("locale", "fr"),
              cache.scoped("tenant", "b").scoped("locale", "de"));
      views.get(0).get("other", key -> "stays");
      for (Runnable write :
          List.<Runnable>of(
              () -> a.evict("k"),
              () -> views.get(0).evict("k"),
              () -> views.get(0).put("k", "new"))) {
        fill(views);
        assertThat(present(views)).containsOnly(true);
        write.run();
        assertThat(present(views)).containsExactly(false, false, true);
      }
      assertThat(views.get(0).getIfPresent("other")).isEqualTo("stays");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTagReachesItsEntriesInEveryCacheAndStripeAndNoOthers(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      Molt molt = fleet.instance();
      var pages =
          Fleet.open(molt, "pages", c -> c.tags(key -> Set.of("product:" + (int) key % 2, "page")));
      var prices = Fleet.open(molt, "prices", c -> c.tags(key -> Set.of("product:" + key)));
      IntStream.range(0, 300).forEach(key -> fleet.read(pages, key));
      IntStream.range(0, 2).forEach(key -> fleet.read(prices, key));
      fleet.instance().invalidateTag("product:1");
      assertThat(IntStream.range(0, 300))
          .allMatch(key -> (pages.getIfPresent(key) == null) == (key % 2 == 1));
      assertThat(prices.getIfPresent(0)).isNotNull();
      assertThat(prices.getIfPresent(1)).isNull();
    }
  }

  @Test
  void tooManyTagsAreRefusedAndTheMostAllowedWork() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache =
          fleet.cache(
              c -> c.tags(key -> IntStream.range(0, (int) key).mapToObj(i -> "t" + i).toList()));
      cache.put(200, "v");
      assertThat(cache.getIfPresent(200)).isEqualTo("v");
      assertThatThrownBy(() -> cache.getIfPresent(201)).hasMessageContaining("the limit is 200");
    }
  }

  @ParameterizedTest
  @EnumSource
  void twoServicesShareOneCacheOnPurposeAndKeepTheRestApart(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      Molt owner = fleet.instance();
      Molt guest = fleet.instance(fleet.service + "-guest", b -> b);
      var owned = Fleet.open(owner, "shared", c -> c.tags(key -> Set.of("t")));
      var borrowed =
          Fleet.open(guest, "shared", c -> c.tags(key -> Set.of("t")).service(fleet.service));
      owned.put("k", "v");
      Fleet.open(owner, "own", c -> {}).put("k", "v");
      assertThat(borrowed.getIfPresent("k")).isEqualTo("v");
      assertThat(Fleet.open(guest, "own", c -> {}).getIfPresent("k")).isNull();
      guest.invalidateTag("t");
      assertThat(owned.getIfPresent("k")).isNull();
    }
  }
}
