package dev.molt.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.format.FingerprintTest.Holder;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;

class HibernateKeysTest {
  private final KeyText text = new KeyText(Map.of());

  @Entity(name = "Shop")
  public static class Shop {
    @Id long id = 1;
    @ElementCollection Set<String> brands = new HashSet<>(Set.of("a"));

    @Override
    public String toString() {
      return "Shop " + id;
    }
  }

  @Test
  void proxyAndEntityShareAFingerprintThatLoadsNoAssociation() {
    try (SessionFactory database =
        new Configuration()
            .addAnnotatedClass(Shop.class)
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:keys")
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .buildSessionFactory()) {
      database.inTransaction(session -> session.persist(new Shop()));
      try (Session one = database.openSession();
          Session other = database.openSession()) {
        Shop proxy = one.getReference(Shop.class, 1L);
        Shop entity = other.find(Shop.class, 1L);

        assertThat(text.fingerprint(new Holder(proxy)))
            .isEqualTo(text.fingerprint(new Holder(proxy)));
        assertThat(Hibernate.isInitialized(proxy)).isFalse();
        assertThat(text.fingerprint(proxy)).isEqualTo(text.fingerprint(entity));
        assertThat(Hibernate.isInitialized(entity.brands)).isFalse();
      }
    }
  }
}
