package dev.molt.spring.internal.intercept;

import dev.molt.Adapters;
import dev.molt.adapter.Change;
import dev.molt.adapter.Engine;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.spring.InvalidateTags;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.Expression;

/** One call of a method that has {@link InvalidateTags}. */
record TagAdvice(Invoked invoked, List<Engine> engines, Expressions expressions) implements Advice {
  static @Nullable Object intercept(Interception interception, MethodInvocation invocation)
      throws Throwable {
    List<Engine> engines = interception.molts().stream().map(Adapters::engineOf).toList();
    if (engines.isEmpty()) {
      return invocation.proceed();
    }
    Invoked invoked = interception.invoked(invocation);
    return interception.drive(new TagAdvice(invoked, engines, interception.expressions), invoked);
  }

  @Override
  public boolean needsResult() {
    return invoked.method().invalidatedTags().stream().anyMatch(Expressions::needsResult);
  }

  @Override
  public Run start(
      Transaction transaction, SourceCall around, Supplier<Map<Object, Object>> subscriber) {
    return new Run(transaction, around) {
      @Override
      CompletableFuture<?> returned(
          @Nullable Object value, @Nullable Object result, boolean mayEncode) {
        changes(invoked.method().invalidatedTags(), value).forEach(call::thenSubmit);
        return call.returned(value, mayEncode);
      }

      @Override
      public List<Change> known() {
        return withoutResult(List.of());
      }

      @Override
      public List<Change> covering() {
        return withoutResult(engines.stream().map(Engine::allTagsInvalidation).toList());
      }
    };
  }

  /** Takes what stands for a tag that cannot be known without the result. */
  private List<Change> withoutResult(List<Change> forUnknown) {
    List<Change> changes = new ArrayList<>();
    for (Expression tag : invoked.method().invalidatedTags()) {
      try {
        changes.addAll(changes(List.of(tag), Expressions.NO_RESULT));
      } catch (EvaluationException unknowable) {
        changes.addAll(forUnknown);
      }
    }
    return changes;
  }

  private List<Change> changes(List<Expression> tags, @Nullable Object result) {
    List<String> texts = expressions.tags(tags, invoked, Map.of(), result);
    return engines.stream().flatMap(engine -> texts.stream().map(engine::tagInvalidation)).toList();
  }
}
