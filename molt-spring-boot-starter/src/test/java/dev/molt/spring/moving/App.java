package dev.molt.spring.moving;

import java.util.List;
import java.util.stream.Stream;

/**
 * Describes an instance for {@link Fleet} to start.
 *
 * @param server the name of one of the fleet's servers, or null if the properties give the address
 * @param classes the application's configuration and beans, besides {@link Catalog}
 */
record App(Mode mode, String server, List<Class<?>> classes, List<String> properties) {
  /** A shop with Boot's own manager, on the server that all applications of this mode share. */
  static App in(Mode mode) {
    return new App(mode, mode.name(), List.of(), mode.properties).named("shop");
  }

  App on(String otherServer) {
    return new App(mode, otherServer, classes, properties);
  }

  App named(String service) {
    return set("spring.application.name=" + service);
  }

  App with(Class<?>... more) {
    return new App(
        mode, server, Stream.concat(classes.stream(), Stream.of(more)).toList(), properties);
  }

  App set(String... more) {
    return new App(
        mode, server, classes, Stream.concat(properties.stream(), Stream.of(more)).toList());
  }
}
