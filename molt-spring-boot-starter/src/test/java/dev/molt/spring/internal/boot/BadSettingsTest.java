package dev.molt.spring.internal.boot;

import static dev.molt.spring.internal.boot.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spring.internal.settings.BadSettingException;
import java.util.Map;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.core.NestedExceptionUtils;

@ExtendWith(OutputCaptureExtension.class)
class BadSettingsTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          molt.defaults.ttl               | -5m                              | must be between
          molt.defaults.ttl               | 0                                | must be between
          molt.defaults.ttl               | 600                              | a duration with one unit
          molt.defaults.ttl               | off                              | a duration with one unit
          molt.defaults.ttl               | 99999999999999999999d            | a duration with one unit
          molt.caches.neverOpened.ttl     | 0s                               | must be between
          molt.caches.users.encrypt       | true                             | encryption-keys
          molt.warm-up-timeout            | -1s                              | between 0
          molt.caches.products.tll        | 5m                               | not a Molt setting
          molt.default.ttl                | 5m                               | not a Molt setting
          molt.defaults.time-to-live      | 5m                               | not a Molt setting
          molt.redis.password             | hunter2                          | not a Molt setting
          molt.defaults.jitter            | 10%                              | a number
          molt.defaults.compress-above    | 3GB                              | 2GB
          molt.defaults.on-outage         | ignore                           | [load, copy, fallback, fail]
          molt.defaults.hash-keys         | true                             | secret
          molt.migrating                  | maybe                            | true or false
          molt.redis.read-timeout         | redis://:hunter2@localhost       | a duration
          molt.redis.url                  | http://app:hunter2@localhost     | not a Redis address
          molt.redis.url                  | redis://app:hunter2@local host:1 | not a Redis address
          molt.redis.url                  | redis://app:hunter2@${NO_HOST}   | placeholder
          molt.encryption-keys            | hunter2                          | key
          spring.data.redis.url           | redis://app:hunter2 @localhost   | percent-encoded
          """)
  void aBadSettingStopsStartUpByName(
      String property, String value, String cause, CapturedOutput output) {
    app()
        .withPropertyValues(property + "=" + value)
        .run(
            context -> {
              assertThat(problem(context)).contains("'" + property + "'", cause);
              assertThat(Throwables.getStackTrace(context.getStartupFailure()))
                  .doesNotContain("hunter2");
              assertThat(output).doesNotContain("hunter2");
            });
  }

  @Test
  void settingsThatContradictEachOtherAreNamed() {
    app()
        .withPropertyValues("molt.caches.c.ttl=1m", "molt.caches.c.refresh-after=2m")
        .run(
            context ->
                assertThat(problem(context))
                    .contains("'molt.caches.c.refresh-after'", "shorter than ttl"));
  }

  @Test
  void aMisspeltEnvironmentVariableIsNamed() {
    Apps.withVariables(app(), Map.of("MOLT_CACHES_PRODUCTS_TLL", "5m"))
        .run(context -> assertThat(problem(context)).contains("'MOLT_CACHES_PRODUCTS_TLL'"));
  }

  @Test
  void aMisspeltCacheNameIsPointedOut(CapturedOutput output) {
    app()
        .withPropertyValues(
            "spring.cache.cache-names=products",
            "molt.caches.prodcts.ttl=1m",
            "molt.caches.products.jitter=0")
        .run(WarmUpTest::runRunners);
    assertThat(output).contains("molt.caches names [prodcts]");
  }

  @Test
  void outboxPropertiesAreLeftToTheOutbox() {
    app()
        .withPropertyValues("molt.outbox.enabled=false")
        .run(context -> assertThat(context).hasNotFailed());
  }

  @EnableCaching
  @ImportAutoConfiguration(MoltAutoConfiguration.class)
  static class Main {}

  @Test
  void theFailureReportNamesThePropertyButNotThePassword(CapturedOutput output) {
    SpringApplicationBuilder application =
        new SpringApplicationBuilder(Main.class).web(WebApplicationType.NONE);

    assertThatThrownBy(
            () -> application.run("--molt.redis.url=redis://app:hunter2@localhost:99999"))
        .hasRootCauseInstanceOf(BadSettingException.class);

    assertThat(output)
        .contains("APPLICATION FAILED TO START", "'molt.redis.url'")
        .doesNotContain("hunter2");
  }

  @Test
  void theFailureReportNamesThePropertyWhenCodeFailsToCompleteIt(CapturedOutput output) {
    SpringApplicationBuilder application =
        new SpringApplicationBuilder(Main.class).web(WebApplicationType.NONE);

    assertThatThrownBy(
        () ->
            application.run("--spring.cache.cache-names=c", "--molt.caches.c.on-outage=fallback"));

    assertThat(output).contains("of cache 'c' is 'fallback'", "molt.caches.<name>.on-outage");
  }

  static String problem(AssertableApplicationContext context) {
    assertThat(context).hasFailed();
    Throwable cause = NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure());
    assertThat(cause).isInstanceOf(BadSettingException.class);
    return cause.getMessage();
  }
}
