package dev.molt.spring.internal.boot;

import dev.molt.spring.internal.compat.BootType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** What Molt needs to know of the application: its name and its packages. */
record Application(ApplicationContext context) {

  /** Falls back on the main class, so that two applications with no name stay apart. */
  Optional<String> name() {
    String name =
        Binder.get(context.getEnvironment())
            .bind("spring.application.name", String.class)
            .orElse("");
    return name.isBlank() ? mainClass().map(Class::getName) : Optional.of(name.strip());
  }

  /** Returns the packages that are scanned for components and entities. */
  String[] packages() {
    Set<String> packages = new LinkedHashSet<>();
    if (AutoConfigurationPackages.has(context)) {
      packages.addAll(AutoConfigurationPackages.get(context));
    }
    for (Class<?> main : mainClass().stream().toList()) {
      for (ComponentScan scan :
          AnnotatedElementUtils.findMergedRepeatableAnnotations(main, ComponentScan.class)) {
        Stream.of(scan.basePackages())
            .map(context.getEnvironment()::resolvePlaceholders)
            .flatMap(names -> Stream.of(StringUtils.tokenizeToStringArray(names, ",; ")))
            .map(name -> name.replaceFirst("\\.?\\*.*", ""))
            .forEach(packages::add);
        Stream.of(scan.basePackageClasses()).map(Class::getPackageName).forEach(packages::add);
      }
    }
    for (Object scan : BootType.ENTITY_SCAN_PACKAGES.beans(context)) {
      List<?> names = (List<?>) Objects.requireNonNull(BootType.call(scan, "getPackageNames"));
      names.forEach(name -> packages.add(name.toString()));
    }
    // Scanning "com" or "org" must not allow every library's classes.
    packages.removeAll(Set.of("", "com", "org", "net", "io"));
    return packages.toArray(String[]::new);
  }

  private Optional<Class<?>> mainClass() {
    return Stream.of(context.getBeanNamesForAnnotation(EnableAutoConfiguration.class))
        .map(context::getType)
        .filter(Objects::nonNull)
        .findFirst()
        .map(ClassUtils::getUserClass);
  }
}
