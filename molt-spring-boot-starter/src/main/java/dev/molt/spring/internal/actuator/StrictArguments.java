package dev.molt.spring.internal.actuator;

import dev.molt.adapter.Printable;
import java.security.Principal;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameter;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;

/**
 * Actuator ignores an argument that it does not know, and a delete with no key clears everything.
 */
final class StrictArguments implements OperationInvokerAdvisor {
  @Override
  public OperationInvoker apply(
      EndpointId id, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
    if (!id.equals(EndpointId.of("molt")) || type == OperationType.READ) {
      return invoker;
    }
    List<String> known =
        parameters.stream()
            .filter(parameter -> parameter.getType() != Principal.class)
            .map(OperationParameter::getName)
            .toList();
    return context -> {
      context.getArguments().forEach((name, value) -> check(name, value, known));
      return invoker.invoke(context);
    };
  }

  private static void check(String name, @Nullable Object value, List<String> known) {
    String problem = null;
    if (!known.contains(name)) {
      problem =
          "There is no parameter '%s'. The parameters are %s.".formatted(Printable.of(name), known);
    } else if (value instanceof String text && text.replace(",", "").isBlank()) {
      problem = "The parameter '%s' is blank. Give it a value, or leave it out.".formatted(name);
    } else if (name.equals("key") && value instanceof Collection) {
      problem = "Give one key in a request.";
    }
    if (problem != null) {
      throw new InvalidEndpointRequestException(problem, problem);
    }
  }
}
