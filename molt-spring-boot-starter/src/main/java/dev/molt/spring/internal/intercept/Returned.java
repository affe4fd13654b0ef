package dev.molt.spring.internal.intercept;

import dev.molt.spring.internal.compat.ClassPath;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * What a method returns, and what is stored of it.
 *
 * @param wrapper the class around the value, such as {@code Optional} or {@code Mono}
 * @param stored the type of the stored value
 */
record Returned(Kind kind, Class<?> wrapper, Type stored) {
  private static final boolean REACTOR = ClassPath.has("reactor.core.publisher.Flux");
  private static final boolean COROUTINES =
      REACTOR && ClassPath.has("kotlinx.coroutines.reactor.MonoKt");

  enum Kind {
    VALUE,
    FUTURE,
    PUBLISHER
  }

  static Returned of(Method method, Class<?> targetClass) {
    // For a suspend function this is the declared type, where the method says Object.
    Type declared =
        GenericTypeResolver.resolveType(
            new MethodParameter(method, -1).getGenericParameterType(), targetClass);
    ResolvableType type = ResolvableType.forType(declared);
    Class<?> raw = type.toClass();
    if (suspends(method)) {
      // Spring's proxies turn a suspend function into a Mono, or into a Flux if it gives a Flow.
      return raw.getName().equals("kotlinx.coroutines.flow.Flow")
          ? new Returned(Kind.PUBLISHER, Flux.class, listOf(type.getGeneric()))
          : new Returned(Kind.PUBLISHER, Mono.class, known(type));
    }
    if (raw == CompletableFuture.class || raw == CompletionStage.class) {
      return new Returned(Kind.FUTURE, raw, known(type.getGeneric()));
    }
    ReactiveAdapter adapter =
        REACTOR ? ReactiveAdapterRegistry.getSharedInstance().getAdapter(raw) : null;
    if (adapter != null && raw.isAssignableFrom(adapter.getReactiveType())) {
      return new Returned(
          Kind.PUBLISHER,
          raw,
          adapter.isMultiValue() ? listOf(type.getGeneric()) : known(type.getGeneric()));
    }
    return new Returned(Kind.VALUE, raw, known(raw == Optional.class ? type.getGeneric() : type));
  }

  static boolean suspends(Method method) {
    return COROUTINES && KotlinDetector.isSuspendingFunction(method);
  }

  /** Returns a blocking method's result for a stored value. */
  @Nullable Object wrap(@Nullable Object value) {
    return wrapper == Optional.class ? Optional.ofNullable(value) : value;
  }

  static Type known(ResolvableType type) {
    Class<?> raw = type.resolve();
    if (raw == null || raw == void.class || raw == Void.class) {
      return Object.class;
    }
    return type.getType() instanceof ParameterizedType generic ? generic : raw;
  }

  private static Type listOf(ResolvableType element) {
    return ResolvableType.forClassWithGenerics(List.class, ResolvableType.forType(known(element)))
        .getType();
  }
}
