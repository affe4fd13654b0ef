package dev.molt.spring.internal.boot;

import dev.molt.spring.internal.actuator.CacheTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;

/** Logs which caches run on Molt, so that nobody relies on it in vain. */
record StartUpTable(ConfigurableApplicationContext context)
    implements ApplicationListener<ContextRefreshedEvent> {
  private static final Logger log = LoggerFactory.getLogger(StartUpTable.class);

  @Override
  public void onApplicationEvent(ContextRefreshedEvent event) {
    if (event.getApplicationContext() != context) {
      return;
    }
    CacheTable table = CacheTable.of(context.getBeanFactory());
    if (table.rows().isEmpty()) {
      log.info("Molt has found no Spring caches so far.");
    } else {
      log.info("Molt has found these caches:{}", table.text());
    }
  }
}
