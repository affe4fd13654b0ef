package dev.molt.spring

import dev.molt.spi.CacheEvent
import java.io.IOException
import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.springframework.cache.annotation.CacheEvict
import org.springframework.cache.annotation.CachePut
import org.springframework.cache.annotation.Cacheable

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KotlinTest {
  data class Query(val text: String, val page: Int = 0)

  data class Article(val id: String, val tags: List<String> = emptyList(), val note: String? = null)

  open class Articles {
    @Cacheable("searches")
    open suspend fun search(query: Query) = Article(Instance.fresh(), listOf(query.text))

    @Cacheable("articles", key = "#id")
    open suspend fun find(id: String, body: suspend () -> Article?) = body()

    @Cacheable("articles", key = "#id", sync = true)
    open suspend fun findSync(id: String, body: suspend () -> Article?) = body()

    @CachePut("articles", key = "#article.id")
    open suspend fun save(article: Article) = article.also { yield() }

    @CacheEvict("articles") open suspend fun delete(id: String) = yield()

    @Cacheable("titles") open fun title(id: String) = Instance.fresh()

    @CacheEvict("titles") open fun retitle(id: String) {}

    @Cacheable("feeds") open fun feed(id: String): Flow<String> = flowOf(id, Instance.fresh())

    @Cacheable("feeds")
    open suspend fun laterFeed(id: String): Flow<String> = flowOf(id, Instance.fresh())
  }

  private val app = Instance.of(Instance.fresh()).start(Articles::class.java)
  private val articles = app.bean(Articles::class.java)

  @AfterAll fun stop() = app.close()

  @Test
  fun dataClassesAreKeysAndValues(): Unit = runBlocking {
    val found = articles.search(Query("a"))
    assertThat(articles.search(Query("a"))).isEqualTo(found).isNotSameAs(found)
    assertThat(articles.search(Query("a", page = 1))).isNotEqualTo(found)
  }

  @Test
  fun suspendFunctionsPutEvictAndCacheNull(): Unit = runBlocking {
    articles.save(Article("saved"))
    assertThat(articles.findSync("saved") { error("The method ran") }).isEqualTo(Article("saved"))
    articles.delete("saved")
    assertThat(articles.find("saved") { null }).isNull()
    assertThat(articles.find("saved") { error("The method ran") }).isNull()
  }

  @Test
  fun coroutinesThatMissTogetherShareOneLoad(): Unit = runBlocking {
    val loads = AtomicInteger()
    val value = CompletableDeferred<Article>()
    val waits = app.count("articles", CacheEvent.WAIT)
    val callers =
      List(8) {
        async(Dispatchers.Default) {
          articles.find("shared") {
            loads.incrementAndGet()
            value.await()
          }
        }
      }
    Instance.eventually { app.count("articles", CacheEvent.WAIT) == waits + 7 }
    value.complete(Article("shared"))
    assertThat(callers.awaitAll().distinct()).isEqualTo(listOf(Article("shared")))
    assertThat(loads.get()).isEqualTo(1)
  }

  @Test
  fun aFailureIsThrownAndFreesTheLease(): Unit = runBlocking {
    val result = runCatching { articles.find("failing") { throw IOException("source") } }
    assertThat(result.exceptionOrNull()).isInstanceOf(IOException::class.java)
    assertThat(app.hasToWait("articles", "failing")).isFalse()
  }

  @Test
  fun anArticleGoesWithTheSuspendAndBlockingCallsThatItWasBuiltFrom(): Unit = runBlocking {
    suspend fun digest() =
      articles.find("digest") {
        val before = articles.title("before")
        val part = articles.find("part") { Article(Instance.fresh()) }!!.id
        val after = articles.title("after")
        withContext(Dispatchers.Default) {
          Article(before + part + after + articles.find("far") { Article(Instance.fresh()) }!!.id)
        }
      }
    val evicts =
      listOf<suspend () -> Unit>(
        { articles.retitle("before") },
        { articles.delete("part") },
        { articles.retitle("after") },
        { articles.delete("far") },
      )
    for (evict in evicts) {
      val cached = digest()
      assertThat(digest()).isEqualTo(cached)
      evict()
      assertThat(digest()).isNotEqualTo(cached)
    }
  }

  @Test
  fun flowsAreCachedWhole(): Unit = runBlocking {
    val feed = articles.feed("a").toList()
    assertThat(feed.size).isEqualTo(2)
    assertThat(articles.laterFeed("a").toList()).isEqualTo(feed)
    assertThat(articles.laterFeed("b").toList()).isEqualTo(articles.feed("b").toList())
  }
}
