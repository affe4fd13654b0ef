package dev.molt.spring.internal.intercept

import java.util.Optional
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.slf4j.LoggerFactory
import reactor.core.publisher.Mono

class MethodBodyKotlinTest {
  @ParameterizedTest
  @ValueSource(strings = ["save", "find", "asserts", "casts", "optional", "mono", "suspends"])
  fun nullChecksAndBoxingDoNotHideAStore(name: String) {
    assertThat(bodyOf(name)).isEqualTo(MethodBody(true, false))
  }

  @ParameterizedTest
  @ValueSource(strings = ["elvis", "safeCall"])
  fun loadOnOneBranchIsASource(name: String) {
    assertThat(bodyOf(name)).isEqualTo(MethodBody(false, true))
  }

  private fun bodyOf(name: String) =
    MethodBody.of(Shapes::class.java.methods.single { it.name == name })

  class Shapes(private val rows: Map<String, String>) {
    private val log = LoggerFactory.getLogger(javaClass)

    fun save(k: String, v: String): String {
      log.info("put $k")
      return v
    }

    fun find(k: String): String? {
      println("miss $k")
      return null
    }

    fun asserts(v: String?): String = v!!

    fun casts(v: Any?): Int = v as Int

    fun optional(v: String): Optional<String> = Optional.of(v)

    fun mono(v: String): Mono<String> = Mono.just(v)

    suspend fun suspends(v: Long): Long = v

    fun elvis(k: String, v: String?): String? = v ?: rows[k]

    fun safeCall(k: String?): String? = k?.let { rows[it] }
  }
}
