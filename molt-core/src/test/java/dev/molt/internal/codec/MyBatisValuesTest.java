package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spi.Codec;
import dev.molt.spi.UncacheableException;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.ibatis.annotations.One;
import org.apache.ibatis.annotations.Result;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.mapping.FetchType;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The proxies that MyBatis returns for a result with a lazy property. */
class MyBatisValuesTest {
  private final Codec codec = Codecs.standard();
  private SqlSession session;
  private Posts posts;

  public static class Draft {
    long id;
    String author;

    public String getAuthor() {
      return author;
    }
  }

  @SuppressWarnings("EqualsGetClass") // As an IDE writes it, so no proxy equals its bean.
  public static class Post implements Serializable {
    private static final long serialVersionUID = 1L;

    long id;
    String author;

    public String getAuthor() {
      return author;
    }

    @Override
    public boolean equals(Object other) {
      return other != null && getClass() == other.getClass() && id == ((Post) other).id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }
  }

  interface Posts {
    @Select("select 7 as id, 3 as author_id")
    @Result(
        property = "author",
        column = "author_id",
        one = @One(select = "author", fetchType = FetchType.LAZY))
    Post post();

    @Select("select 8 as id, 4 as author_id")
    @Result(
        property = "author",
        column = "author_id",
        one = @One(select = "author", fetchType = FetchType.LAZY))
    Draft draft();

    @Select("select concat('author ', #{id})")
    String author(int id);
  }

  @BeforeEach
  void open() {
    var source = new UnpooledDataSource("org.h2.Driver", "jdbc:h2:mem:", "", "");
    var settings = new Configuration(new Environment("test", new JdbcTransactionFactory(), source));
    settings.addMapper(Posts.class);
    session = new SqlSessionFactoryBuilder().build(settings).openSession();
    posts = session.getMapper(Posts.class);
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void loadedProxyComesBackAsItsBean() throws IOException {
    Post post = posts.post();
    Draft draft = posts.draft();
    assertThat(List.of(post.getAuthor(), draft.getAuthor()))
        .containsExactly("author 3", "author 4");
    List<Object> proxies = List.of(post, draft);
    assertThat(proxies).allMatch(proxy -> proxy.getClass().getSuperclass() != Object.class);

    List<?> copy = (List<?>) Codecs.copy(codec, proxies);

    assertThat(copy.get(0))
        .isExactlyInstanceOf(Post.class)
        .extracting("id", "author")
        .containsExactly(7L, "author 3");
    assertThat(copy.get(1))
        .isExactlyInstanceOf(Draft.class)
        .extracting("id", "author")
        .containsExactly(8L, "author 4");
    assertThat(Comparison.sameData(copy, proxies)).isTrue();
    post.author = "another";
    assertThat(Comparison.sameData(copy, proxies)).isFalse();
  }

  @Test
  void proxyThatIsNotLoadedIsRefusedAndRunsNoSql() {
    Post post = posts.post();

    assertThatThrownBy(() -> codec.encode(post, Post.class))
        .isInstanceOf(UncacheableException.class)
        .hasMessageContaining("not loaded");
    assertThat(post.author).isNull();
  }
}
