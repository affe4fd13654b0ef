package dev.molt.spring.internal.intercept;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/**
 * Lists the classes of a context's beans, without their proxies and without the frameworks' own.
 */
final class ApplicationClasses {
  private static final Pattern FRAMEWORK =
      Pattern.compile("(java|jdk|org\\.springframework|io\\.micrometer)\\..*");

  private ApplicationClasses() {}

  static Stream<Class<?>> of(ConfigurableListableBeanFactory beans) {
    return Stream.of(beans.getBeanDefinitionNames())
        .filter(beans::containsSingleton)
        .<Class<?>>flatMap(
            name -> Stream.ofNullable(AutoProxyUtils.determineTargetClass(beans, name)))
        .<Class<?>>map(ClassUtils::getUserClass)
        .filter(type -> !FRAMEWORK.matcher(type.getName()).matches())
        .distinct();
  }
}
