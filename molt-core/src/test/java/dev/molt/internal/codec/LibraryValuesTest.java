package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.baomidou.mybatisplus.core.metadata.OrderItem;
import com.google.gson.Gson;
import com.google.gson.internal.LinkedTreeMap;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.internal.codec.Model.Dto;
import dev.molt.spi.UncacheableException;
import dev.molt.testkit.RedisServer;
import java.io.IOException;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.jooq.DSLContext;
import org.jooq.Record;
import org.jooq.Result;
import org.jooq.SQLDialect;
import org.jooq.TableField;
import org.jooq.UniqueKey;
import org.jooq.impl.DSL;
import org.jooq.impl.Internal;
import org.jooq.impl.SQLDataType;
import org.jooq.impl.TableImpl;
import org.jooq.impl.UpdatableRecordImpl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.jpa.domain.JpaSort;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken;
import org.springframework.web.client.HttpClientErrorException;

/** Values of real libraries, through a real Molt that has no setting for them. */
class LibraryValuesTest {
  private static RedisServer redis;

  /** A copy is right if it has the value's class and shows the same {@code aspect}. */
  record Sample<T>(String name, T value, Function<T, ?> aspect) {
    @SuppressWarnings("unchecked") // The class is checked first.
    void verify(Object copy) {
      assertThat(copy.getClass()).isEqualTo(value.getClass());
      assertThat((Object) aspect.apply((T) copy)).isEqualTo(aspect.apply(value));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
  }

  @AfterAll
  static void stop() {
    redis.close();
  }

  static Stream<Sample<?>> samples() throws Exception {
    return Stream.of(security(), joda(), geometry(), pages(), jooq(), exceptions(), gson())
        .flatMap(List::stream);
  }

  @ParameterizedTest
  @MethodSource("samples")
  void valueHitsAfterOneLoadInEachProcess(Sample<?> sample) throws IOException {
    sample.verify(Codecs.copy(Codecs.standard(), sample.value()));
    for (int process = 0; process < 2; process++) {
      try (Molt molt = open()) {
        MoltCache<String, Object> cache = molt.cache("values", Object.class);
        AtomicInteger loads = new AtomicInteger();
        for (int call = 0; call < 3; call++) {
          sample.verify(
              cache.get(
                  sample.name(),
                  key -> {
                    loads.incrementAndGet();
                    return sample.value();
                  }));
        }
        assertThat(loads).as("loads in process %d", process).hasValue(1);
      }
    }
  }

  @Test
  void exceptionThatWouldLoseItsMessageIsNotStored() {
    Map<String, String> empty = Map.of();
    Throwable thrown = catchThrowable(() -> empty.get("a").length());

    assertThat(thrown.getMessage()).isNotEmpty();
    assertThatThrownBy(() -> Codecs.standard().encode(thrown, Object.class))
        .isInstanceOf(UncacheableException.class);
  }

  @Test
  void causeThatWouldLoseStateKeepsItsExceptionOut() {
    Exception outer = new IllegalStateException(new Failure(new Model.WithTransientState("a")));

    assertThatThrownBy(() -> Codecs.standard().encode(outer, Object.class))
        .isInstanceOf(UncacheableException.class)
        .hasMessageContaining("WithTransientState.state");
  }

  @Test
  void containerWhoseSerialFormDropsAFieldIsNotStored() throws IOException {
    Flattened list = new Flattened();
    list.add("a");
    assertThat(Codecs.copy(Codecs.standard(), list)).isInstanceOf(Flattened.class).isEqualTo(list);

    list.label = "kept nowhere";

    assertThatThrownBy(() -> Codecs.standard().encode(list, Object.class))
        .isInstanceOf(UncacheableException.class)
        .hasMessageContaining("Flattened.label");
  }

  private static Molt open() {
    return Molt.builder("libraries")
        .redis(redis.url())
        .readTimeout(Duration.ofSeconds(5))
        .writeTimeout(Duration.ofSeconds(10))
        .build();
  }

  private static List<Sample<?>> security() {
    var roles = AuthorityUtils.createAuthorityList("ROLE_A", "SCOPE_b");
    User user = new User("ann", "hash", roles);
    Jwt jwt =
        Jwt.withTokenValue("a.b.c")
            .header("alg", "RS256")
            .subject("ann")
            .issuedAt(Instant.ofEpochSecond(1))
            .expiresAt(Instant.ofEpochSecond(2))
            // Nimbus parses nested claims with a copy of Gson.
            .claim("realm_access", parse("{'roles':['a']}"))
            .build();
    return List.of(
        equal(
            "SecurityContextImpl",
            new SecurityContextImpl(
                UsernamePasswordAuthenticationToken.authenticated(user, "secret", roles))),
        new Sample<>(
            "JwtAuthenticationToken",
            new JwtAuthenticationToken(jwt, roles),
            token -> List.of(token, token.getName(), withTypes(token.getTokenAttributes()))));
  }

  private static List<Sample<?>> joda() {
    DateTime time = new DateTime(1_730_615_400_000L, DateTimeZone.forID("America/New_York"));
    return List.of(
        equal("Joda DateTime", time),
        equal(
            "other Joda types",
            List.of(
                time.toLocalDate(),
                time.toLocalDateTime(),
                time.toLocalTime(),
                time.toInstant(),
                new org.joda.time.Interval(time, time.plusDays(1)),
                org.joda.time.Period.days(3),
                org.joda.time.Duration.millis(5))));
  }

  private static List<Sample<?>> geometry() throws ParseException {
    List<Sample<?>> samples = new ArrayList<>();
    for (String text : List.of("POINT (1 2)", "MULTIPOLYGON (((0 0, 4 0, 4 4, 0 0)))")) {
      Geometry shape = new WKTReader().read(text);
      shape.setSRID(4326);
      assertThat(shape.getEnvelopeInternal().isNull()).isFalse(); // Fills its cached envelope.
      samples.add(new Sample<>(text, shape, g -> List.of(g, g.getSRID(), g.getArea())));
    }
    return samples;
  }

  private static List<Sample<?>> pages() {
    List<Dto> rows = List.of(new Dto(1, "a"), new Dto(2, "b"));
    var plus = new com.baomidou.mybatisplus.extension.plugins.pagination.Page<Dto>(2, 2, 9);
    plus.setRecords(rows).addOrder(OrderItem.desc("name"));
    var helper = new com.github.pagehelper.Page<Dto>(2, 2);
    helper.addAll(rows);
    helper.setTotal(9);
    return List.of(
        new Sample<>(
            "IPage",
            plus,
            p ->
                List.of(
                    p.getRecords(), p.getTotal(), p.getCurrent(), p.orders().get(0).getColumn())),
        new Sample<>("PageHelper's Page", helper, p -> List.of(p, p.getTotal(), p.getPageNum())),
        new Sample<>(
            "PageHelper's PageInfo",
            helper.toPageInfo(),
            p -> List.of(p.getList(), p.getList().getClass(), p.getPages())),
        new Sample<>(
            "Page with JpaSort",
            new PageImpl<>(rows, PageRequest.of(1, 2, JpaSort.unsafe("length(name)")), 9),
            p -> List.of(p, p.getSort().getClass(), p.getSort().map(Object::getClass).toList())));
  }

  private static List<Sample<?>> jooq() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
      DSLContext sql = DSL.using(connection, SQLDialect.H2);
      sql.execute("create table BOOK(ID bigint primary key, TITLE varchar(20), SOLD timestamp)");
      sql.execute(
          "insert into BOOK values (1, 'a', timestamp '2024-02-29 01:02:03'), (2, 'b', null)");
      Function<Record, ?> row = r -> List.of(r, r.intoMap(), r.changed());
      Result<BookRecord> books = sql.selectFrom(Book.BOOK).fetch();
      return List.of(
          new Sample<>("jOOQ table record", books.get(0), row),
          new Sample<>("jOOQ result", books, all -> all.stream().map(row).toList()),
          new Sample<>("jOOQ plain SQL record", sql.fetch("select * from BOOK").get(0), row),
          new Sample<>(
              "jOOQ projection",
              sql.select(DSL.count(), DSL.max(Book.BOOK.title)).from(Book.BOOK).fetchSingle(),
              row));
    }
  }

  private static List<Sample<?>> exceptions() {
    Exception chained = new IllegalStateException("outer", new SQLException("inner", "23505", 7));
    chained.addSuppressed(new IOException("closing"));
    return List.of(
        new Sample<>(
            "JDK exception",
            chained,
            e ->
                List.of(
                    trace(e),
                    trace(e.getSuppressed()[0]),
                    ((SQLException) e.getCause()).getSQLState())),
        new Sample<>(
            "Spring Security exception",
            new BadCredentialsException("no"),
            LibraryValuesTest::trace),
        new Sample<>(
            "HTTP exception",
            new HttpClientErrorException(HttpStatus.NOT_FOUND),
            e -> List.of(trace(e), e.getStatusCode())),
        new Sample<>(
            "own exception", new Failure(new Dto(1, "a")), e -> List.of(trace(e), e.detail)));
  }

  private static List<Sample<?>> gson() {
    String json = "{'z':1,'a':{'y':[{'x':null}],'b':'c'}}";
    LinkedTreeMap<String, Object> edited = parse(json);
    IntStream.range(0, 5000).forEach(i -> edited.put("key" + i, i));
    assertThat(edited.remove("z")).isEqualTo(1.0);
    return List.of(
        new Sample<>("Gson's map", parse(json), LibraryValuesTest::withTypes),
        new Sample<>("Gson's map, large and edited", edited, LibraryValuesTest::withTypes),
        new Sample<>(
            "Gson's maps in a list",
            List.of(parse(json), parse("{}")),
            LibraryValuesTest::withTypes),
        new Sample<>(
            "Gson's map in a field of its class",
            new Parsed(parse(json)),
            p -> withTypes(p.map())));
  }

  @SuppressWarnings("unchecked") // Gson reads any object as this map.
  private static LinkedTreeMap<String, Object> parse(String json) {
    return (LinkedTreeMap<String, Object>) new Gson().fromJson(json, Object.class);
  }

  /** Lists the contents in order, with the class of each container. */
  private static Object withTypes(Object value) {
    if (value instanceof Map<?, ?> map) {
      return List.of(
          map.getClass(), List.copyOf(map.keySet()), withTypes(new ArrayList<>(map.values())));
    }
    return value instanceof List<?> list
        ? List.of(list.getClass(), list.stream().map(LibraryValuesTest::withTypes).toList())
        : value;
  }

  private static Object trace(Throwable thrown) {
    return List.of(thrown.toString(), Arrays.asList(thrown.getStackTrace()));
  }

  private static <T> Sample<T> equal(String name, T value) {
    return new Sample<>(name, value, Function.identity());
  }

  record Parsed(LinkedTreeMap<String, Object> map) implements Serializable {}

  @SuppressWarnings("serial") // Molt stores the detail whether or not it is Serializable.
  static final class Failure extends RuntimeException {
    final Object detail;

    Failure(Object detail) {
      super("failed");
      this.detail = detail;
    }
  }

  @SuppressWarnings("serial") // Its serial form is another class.
  static final class Flattened extends ArrayList<String> {
    String label;

    private Object writeReplace() {
      return new ArrayList<>(this);
    }
  }

  /** What jOOQ's generator writes for a table. */
  @SuppressWarnings("serial") // As generated.
  public static final class Book extends TableImpl<BookRecord> {
    static final Book BOOK = new Book();

    final TableField<BookRecord, Long> id =
        createField(DSL.name("ID"), SQLDataType.BIGINT.nullable(false), this, "");
    final TableField<BookRecord, String> title =
        createField(DSL.name("TITLE"), SQLDataType.VARCHAR(20), this, "");

    Book() {
      super(DSL.name("BOOK"));
    }

    @Override
    public Class<BookRecord> getRecordType() {
      return BookRecord.class;
    }

    @Override
    public UniqueKey<BookRecord> getPrimaryKey() {
      return Internal.createUniqueKey(this, id);
    }
  }

  @SuppressWarnings("serial") // As generated.
  public static final class BookRecord extends UpdatableRecordImpl<BookRecord> {
    public BookRecord() {
      super(Book.BOOK);
    }
  }
}
