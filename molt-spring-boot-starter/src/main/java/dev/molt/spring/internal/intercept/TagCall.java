package dev.molt.spring.internal.intercept;

import dev.molt.internal.engine.Engine;
import dev.molt.spring.InvalidateTags;
import dev.molt.spring.internal.tx.Change;
import dev.molt.spring.internal.tx.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.Expression;

/** One call of a method that has {@link InvalidateTags}. */
record TagCall(Invoked invoked, List<Engine> engines, Expressions expressions) implements Call {

  @Override
  public boolean needsResult() {
    return invoked.method().invalidatedTags().stream()
        .anyMatch(tag -> Expressions.needsResult(tag.getExpressionString()));
  }

  @Override
  public Steps start(Surroundings surroundings) {
    return new Steps() {
      @Override
      public Nesting nesting() {
        return surroundings.nesting();
      }

      @Override
      public CompletableFuture<?> returned(
          @Nullable Object value, @Nullable Object result, Outcome outcome, boolean onThisThread) {
        return surroundings.situation().apply(changes(invoked.method().invalidatedTags(), value));
      }

      @Override
      public CompletableFuture<?> invalidateAnyway() {
        return surroundings.situation().apply(known());
      }

      @Override
      public List<Change> known() {
        return withoutResult(List.of());
      }

      @Override
      public List<Change> covering() {
        return withoutResult(engines.stream().map(TagCall::allTags).toList());
      }
    };
  }

  private static Change allTags(Engine engine) {
    return Change.acrossCaches(engine, engine.invalidationOfAllTags());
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
    return expressions.tags(tags, invoked, "result", result).stream()
        .distinct()
        .flatMap(
            tag ->
                engines.stream()
                    .map(engine -> Change.acrossCaches(engine, engine.invalidationOfTag(tag))))
        .toList();
  }
}
