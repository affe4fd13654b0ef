package dev.molt.spring.moving;

import static dev.molt.spring.moving.Mode.MOLT;
import static dev.molt.spring.moving.Mode.PLAIN;
import static dev.molt.spring.moving.Reads.assertFenced;
import static dev.molt.spring.moving.Reads.await;
import static dev.molt.spring.moving.Reads.newKey;
import static dev.molt.spring.moving.Reads.warm;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.core.StringRedisTemplate;

/** An invalidation arrives whoever sends it: another service, an old instance or a template. */
class SharingTest {
  @RegisterExtension static final Fleet fleet = new Fleet();

  enum Change {
    EVICT,
    PUT,
    CLEAR;

    void make(Instance instance, String key) {
      switch (this) {
        case EVICT -> instance.catalog().evictUser(key);
        case PUT -> instance.catalog().saveUser(key, () -> "new");
        case CLEAR -> instance.catalog().clearUsers();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"PLAIN,EVICT", "PLAIN,PUT", "PLAIN,CLEAR", "MOLT,EVICT", "MOLT,PUT", "MOLT,CLEAR"})
  void anAdminsChangeReachesTheShop(Mode mode, Change change) {
    Instance shop = fleet.instance(mode);
    Instance admin = fleet.instance(App.in(mode).named("admin"));
    String key = newKey();
    warm(shop.catalog()::user, key, "old");

    change.make(admin, key);

    assertThat(shop.catalog().user(key, () -> "new")).isEqualTo("new");
  }

  @Test
  void theShopsSlowReaderCannotRestoreWhatTheAdminEvicted() {
    Instance admin = fleet.instance(App.in(MOLT).named("admin"));

    assertFenced(fleet.instance(MOLT).catalog()::user, admin.catalog()::evictUser);
  }

  @Test
  void aServiceHitsOnlyWhatItHasLoadedItself() {
    Instance admin = fleet.instance(App.in(MOLT).named("admin"));
    Catalog shop = fleet.instance(MOLT).catalog();
    String key = newKey();
    warm(admin.catalog()::role, key, "with drafts");

    assertThat(shop.role(key, () -> "published")).isEqualTo("published");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void twoServicesThatLoadTheSameValueBothKeepHitting(Mode mode) {
    Catalog shop = fleet.instance(mode).catalog();
    Catalog admin = fleet.instance(App.in(mode).named("admin")).catalog();
    String key = newKey();
    warm(shop::role, key, "same");
    warm(admin::role, key, "same");

    assertThat(shop.role(key, () -> "loaded again")).isEqualTo("same");
    assertThat(admin.role(key, () -> "loaded again")).isEqualTo("same");
  }

  @ParameterizedTest
  @CsvSource({"PLAIN,EVICT", "PLAIN,PUT", "PLAIN,CLEAR", "MOLT,EVICT", "MOLT,PUT", "MOLT,CLEAR"})
  void anOldInstancesChangeReachesANewOne(Mode mode, Change change) {
    Instance fresh = newInstance(mode);
    String key = newKey();
    warm(fresh.catalog()::user, key, "old");

    change.make(oldInstance(mode), key);

    assertThat(fresh.catalog().user(key, () -> "new")).isEqualTo("new");
  }

  @ParameterizedTest
  @CsvSource({"PLAIN,EVICT", "PLAIN,PUT", "MOLT,EVICT", "MOLT,PUT"})
  void aNewInstancesChangeReachesAnOldOne(Mode mode, Change change) {
    Instance old = oldInstance(mode);
    String key = newKey();
    warm(old.catalog()::user, key, "old");

    change.make(newInstance(mode), key);

    assertThat(old.catalog().user(key, () -> "new")).isEqualTo("new");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aClearReachesAnOldInstanceWhoseBytesTheNewOneHasSeen(Mode mode) {
    Catalog old = oldInstance(mode).catalog();
    Catalog fresh = newInstance(mode).catalog();
    warm(old::role, "read by both", "old");
    warm(old::role, "read by the old one", "old");
    warm(fresh::role, "read by both", "old");

    fresh.clearRoles();

    await("the clear to arrive", () -> old.role("read by both", () -> "new").equals("new"));
    await("the clear to arrive", () -> old.role("read by the old one", () -> "new").equals("new"));
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aClearReachesAnOldInstanceInACacheThatNoNewOneHasFilled(Mode mode) {
    Instance old = oldInstance(mode);
    old.cache("menu").put("main", "old");

    Instance fresh = newInstance(mode);
    fresh.cache("menu").clear();

    assertThat(fresh.cache("menu").get("main")).isNull();
    await("the clear to arrive", () -> old.cache("menu").get("main") == null);
  }

  private static Instance newInstance(Mode mode) {
    return fleet.instance(App.in(mode).on("rolling " + mode));
  }

  private static Instance oldInstance(Mode besides) {
    return fleet.instance(App.in(PLAIN).on("rolling " + besides).set("release=old"));
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aTemplatesDeleteRemovesTheEntry(Mode mode) {
    Instance shop = fleet.instance(mode);
    warm(shop.catalog()::user, 1, "old");

    shop.template().delete("user::1");

    assertThat(shop.catalog().user(1, () -> "new")).isEqualTo("new");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aTemplatesWildcardDeleteRemovesTheEntries(Mode mode) {
    Instance shop = fleet.instance(mode);
    StringRedisTemplate template = shop.template();
    warm(shop.catalog()::user, 2, "old");
    warm(shop.catalog()::user, 3, "old");
    warm(shop.catalog()::role, 2, "old");

    template.delete(template.keys("user::*"));

    assertThat(shop.catalog().user(2, () -> "new")).isEqualTo("new");
    assertThat(shop.catalog().user(3, () -> "new")).isEqualTo("new");
    assertThat(shop.catalog().role(2, () -> "new")).isEqualTo("old");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aPatternClearBehindInstanceofRemovesTheEntries(Mode mode) {
    Instance shop = fleet.instance(mode);
    warm(shop.catalog()::user, "a:1", "old");

    if (shop.cache("user") instanceof RedisCache cache) {
      cache.clear("a:*");
    }

    assertThat(shop.catalog().user("a:1", () -> "new")).isEqualTo("new");
  }
}
