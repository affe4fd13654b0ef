package dev.molt.spring.internal.boot;

import dev.molt.MoltCache;
import dev.molt.spring.internal.actuator.MoltInUse;
import dev.molt.spring.internal.settings.MoltSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;

/** Molt's last steps of start-up. Boot reports readiness only after its runners have returned. */
final class StartUp implements ApplicationRunner {
  private static final Logger log = LoggerFactory.getLogger(StartUp.class);

  private final ConfigurableListableBeanFactory beans;
  private final MoltSettings settings;
  private final Duration warmUpTimeout;

  StartUp(ConfigurableListableBeanFactory beans, MoltSettings settings) {
    this.beans = beans;
    this.settings = settings;
    this.warmUpTimeout = settings.warmUpTimeout();
  }

  @Override
  public void run(ApplicationArguments arguments) {
    Optional<MoltInUse> molt = MoltInUse.in(beans);
    molt.ifPresent(this::pointOutUnusedNames);
    molt.ifPresent(this::awaitWarmUp);
  }

  private void pointOutUnusedNames(MoltInUse molt) {
    List<String> open = molt.caches().values().stream().map(MoltCache::name).toList();
    List<String> unused = settings.namesBeyond(open);
    if (!unused.isEmpty()) {
      log.warn(
          "molt.caches names {}, but the caches so far are {}. Unless these open later, check the"
              + " spelling.",
          unused,
          open);
    }
  }

  private void awaitWarmUp(MoltInUse molt) {
    Stream<CompletableFuture<?>> ready = molt.caches().values().stream().map(MoltCache::ready);
    boolean inTime =
        CompletableFuture.allOf(ready.toArray(CompletableFuture<?>[]::new))
            .handle((done, failure) -> true)
            .completeOnTimeout(false, warmUpTimeout.toMillis(), TimeUnit.MILLISECONDS)
            .join();
    if (!inTime) {
      log.warn(
          "The warm-up has not ended within molt.warm-up-timeout ({}). It goes on while the"
              + " application takes traffic.",
          warmUpTimeout);
    }
  }
}
