package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.molt.internal.format.KeyText;
import dev.molt.spi.Codec;
import dev.molt.spi.UncacheableException;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.LazyInitializationException;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class HibernateValuesTest {
  private static SessionFactory database;

  private final AllowedClasses allowed =
      new AllowedClasses(List.of(HibernateValuesTest.class.getName()));
  private final Codec codec = new DefaultCodec(allowed, Codecs.LOADER);
  private final Session session = database.openSession();

  @Entity(name = "Owner")
  @SuppressWarnings("serial") // As applications write them.
  public static class Owner implements Serializable {
    @Id long id = 1;
    String name = "Ann";

    @OneToMany(mappedBy = "owner")
    List<Pet> pets = new ArrayList<>();

    @ElementCollection Map<String, String> phones = new HashMap<>(Map.of("home", "123"));

    public String getName() {
      return name;
    }

    @Override
    public String toString() {
      return "Owner " + id;
    }
  }

  /** Not Serializable, unlike its owner. */
  @Entity(name = "Pet")
  public static class Pet {
    @Id long id = 2;

    @ManyToOne(fetch = FetchType.LAZY)
    Owner owner;

    @ElementCollection Set<String> tricks = new HashSet<>(Set.of("sit"));
  }

  @BeforeAll
  static void createRows() {
    ((Logger) LoggerFactory.getLogger("org.hibernate")).setLevel(Level.WARN);
    database =
        new Configuration()
            .addAnnotatedClass(Owner.class)
            .addAnnotatedClass(Pet.class)
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:values")
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .setProperty("hibernate.generate_statistics", "true")
            .buildSessionFactory();
    database.inTransaction(
        session -> {
          Pet pet = new Pet();
          pet.owner = new Owner();
          session.persist(pet.owner);
          session.persist(pet);
        });
  }

  @AfterEach
  void closeSession() {
    session.close();
  }

  @AfterAll
  static void closeDatabase() {
    database.close();
  }

  @Test
  void loadedCollectionsAreReadableOnAHitAndEncodingRunsNoSql() throws IOException {
    Owner owner = session.find(Owner.class, 1L);
    assertThat(owner.pets.get(0).tricks).hasSize(1);
    assertThat(owner.phones).hasSize(1);
    long before = statements();

    Owner copy = (Owner) Codecs.copy(codec, owner);

    assertThat(copy.phones).containsEntry("home", "123");
    assertThat(copy.pets.get(0).tricks).containsExactly("sit");
    assertThat(copy.pets.get(0).owner).isSameAs(copy);
    assertThat(statements()).isEqualTo(before);
  }

  @Test
  void unloadedAssociationStaysUnloadedAndIsNamedOnce() throws IOException {
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    Logger logger = (Logger) LoggerFactory.getLogger(DefaultCodec.class);
    logger.addAppender(log);
    Pet pet = session.find(Pet.class, 2L);
    long before = statements();

    Codecs.copy(codec, pet);
    Pet copy = (Pet) Codecs.copy(codec, pet);

    logger.detachAppender(log);
    assertThatThrownBy(() -> copy.owner.getName()).isInstanceOf(LazyInitializationException.class);
    assertThatThrownBy(() -> copy.tricks.iterator())
        .isInstanceOf(LazyInitializationException.class);
    assertThat(statements()).isEqualTo(before);
    assertThat(log.list)
        .extracting(ILoggingEvent::getFormattedMessage)
        .satisfiesExactly(
            first -> assertThat(first).contains("Pet.owner"),
            second -> assertThat(second).contains("Pet.tricks"));
  }

  @Test
  void loadedProxyComesBackAsItsEntity() throws IOException {
    Pet pet = session.find(Pet.class, 2L);
    assertThat(pet.owner.getName()).isEqualTo("Ann");
    assertThat(pet.owner.getClass()).isNotEqualTo(Owner.class);

    assertThat(((Pet) Codecs.copy(codec, pet)).owner.name).isEqualTo("Ann");
    assertThat(((Owner) Codecs.copy(codec, pet.owner)).name).isEqualTo("Ann");
  }

  @Test
  void jsonRefusesAnUnloadedAssociationWithoutLoadingIt() {
    Pet pet = session.find(Pet.class, 2L);
    long before = statements();

    assertThatThrownBy(() -> JsonCodec.create(allowed, Codecs.LOADER).encode(pet, Pet.class))
        .isInstanceOf(UncacheableException.class);
    assertThat(statements()).isEqualTo(before);
  }

  @Test
  void auditComparesWhatIsLoadedAndRunsNoSql() throws IOException {
    Owner loaded =
        database.fromSession(
            s -> s.createQuery("from Owner o join fetch o.pets", Owner.class).getSingleResult());
    Owner cached = (Owner) Codecs.copy(codec, loaded);
    Owner lazy = session.find(Owner.class, 1L);
    long before = statements();

    assertThat(Comparison.sameData(cached, lazy)).isTrue();

    cached.name = "Bob";
    assertThat(Comparison.sameData(cached, lazy)).isFalse();
    assertThat(statements()).isEqualTo(before);
  }

  @Test
  void eachCallerGetsItsOwnEntityWithItsAssociations() throws IOException {
    Owner loaded =
        database.fromSession(
            s -> s.createQuery("from Owner o join fetch o.pets", Owner.class).getSingleResult());
    Copier copier = Copier.of(Codecs.copy(codec, loaded), Codecs.copy(codec, loaded)).orElseThrow();

    ((Owner) copier.copy()).pets.clear();

    Owner copy = (Owner) copier.copy();
    assertThat(copy.pets).hasSameSizeAs(loaded.pets).allMatch(pet -> copy.equals(pet.owner));
  }

  @Test
  void proxyAndEntityAreOneKey() {
    KeyText text = new KeyText(Map.of());

    assertThat(text.of(session.getReference(Owner.class, 1L))).isEqualTo(text.of(new Owner()));
  }

  private static long statements() {
    return database.getStatistics().getPrepareStatementCount();
  }
}
