package dev.molt.spring.internal.intercept;

import dev.molt.spring.CacheTtl;
import dev.molt.spring.ClearScope;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Warns of methods on which Molt's annotations have no effect. It is no auto-configuration, because
 * it must also run in a test slice, which has none of Molt's.
 */
public final class IgnoredAnnotations
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final Logger log = LoggerFactory.getLogger(IgnoredAnnotations.class);
  private static final int MOST_NAMED = 10;

  /** Equal ones count once, so a context that is initialized twice warns once. */
  private record Check(ConfigurableApplicationContext context)
      implements ApplicationListener<ContextRefreshedEvent> {
    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
      if (context.equals(event.getApplicationContext())) {
        check(context);
      }
    }
  }

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    context.addApplicationListener(new Check(context));
  }

  private static void check(ConfigurableApplicationContext context) {
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    List<Method> annotated =
        ApplicationClasses.of(beans).flatMap(IgnoredAnnotations::annotatedIn).toList();
    if (annotated.isEmpty()) {
      return;
    }
    Interception interception = beans.getBeanProvider(Interception.class).getIfUnique();
    if (interception == null) {
      warn(
          annotated.stream(),
          "Molt is not configured in this context. In a test, add @AutoConfigureMolt from molt-test");
    } else if (!interception.managers().isEmpty()) {
      warn(
          annotated.stream()
              .filter(
                  method ->
                      (method.getModifiers()
                              & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL))
                          != 0),
          "Spring cannot proxy a private, static or final method");
    } else if (!context
        .getEnvironment()
        .getProperty("spring.cache.type", "")
        .strip()
        .equalsIgnoreCase("none")) {
      warn(
          annotated.stream(),
          beans.getBeanNamesForType(CacheAspectSupport.class, false, false).length == 0
              ? "the application lacks @EnableCaching"
              : "Molt runs none of the cache managers");
    }
  }

  private static Stream<Method> annotatedIn(Class<?> type) {
    try {
      return Stream.of(
              ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS))
          .filter(
              method ->
                  CachedMethod.hasMoltAnnotation(method)
                      || AnnotatedElementUtils.hasAnnotation(method, ClearScope.class)
                      || (Modifier.isPublic(method.getModifiers())
                          && !Modifier.isStatic(method.getModifiers())
                          && !Modifier.isFinal(method.getModifiers())
                          && method.getDeclaringClass().isAnnotationPresent(CacheTtl.class)));
    } catch (IllegalStateException | LinkageError missingClass) {
      return Stream.empty();
    }
  }

  private static void warn(Stream<Method> methods, String why) {
    List<String> names =
        methods.map(ClassUtils::getQualifiedMethodName).sorted().limit(MOST_NAMED).toList();
    if (!names.isEmpty()) {
      log.warn("Molt's annotations have no effect on {}, because {}.", names, why);
    }
  }
}
