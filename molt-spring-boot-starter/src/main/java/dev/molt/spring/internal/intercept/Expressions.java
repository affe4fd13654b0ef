package dev.molt.spring.internal.intercept;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.Expression;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelEvaluationException;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/** Evaluates SpEL with the variables that Spring's cache annotations have. */
final class Expressions {
  /** Stands for the result of a method that has not returned one. */
  static final Object NO_RESULT = new Object();

  private static final Pattern RESULT = Pattern.compile("#result\\b");

  /** The root object. SpEL reads it by reflection. */
  public record Root(
      Method method,
      String methodName,
      Object target,
      Class<?> targetClass,
      List<@Nullable Object> args) {}

  private final SpelExpressionParser parser = new SpelExpressionParser();
  private final ParameterNameDiscoverer names = new DefaultParameterNameDiscoverer();
  private final Map<String, Expression> conditions = new ConcurrentHashMap<>();
  private final BeanFactoryResolver beans;

  Expressions(BeanFactory beans) {
    this.beans = new BeanFactoryResolver(beans);
  }

  Expression parse(String text, String example) {
    try {
      return parser.parseExpression(text);
    } catch (ParseException | IllegalStateException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "\"%s\" is not a SpEL expression such as \"%s\". %s"
              .formatted(text, example, e.getMessage()),
          e);
    }
  }

  List<Expression> parseTags(String[] texts) {
    return Stream.of(texts).map(text -> parse(text, "'product:' + #id")).toList();
  }

  static boolean needsResult(@Nullable String expression) {
    return expression != null && RESULT.matcher(expression).find();
  }

  static boolean needsResult(Expression expression) {
    return needsResult(expression.getExpressionString());
  }

  /** Says whether a condition can hold, as far as that is known before the method runs. */
  boolean mayHold(String condition, Invoked invoked) {
    try {
      Expression expression = conditions.computeIfAbsent(condition, parser::parseExpression);
      return Boolean.TRUE.equals(expression.getValue(context(invoked, Map.of()), Boolean.class));
    } catch (EvaluationException needsResult) {
      return true;
    }
  }

  /** Evaluates an expression with one variable beside the arguments. */
  @Nullable Object value(
      Expression expression, Invoked invoked, String name, @Nullable Object value) {
    return expression.getValue(context(invoked, Collections.singletonMap(name, value)));
  }

  /**
   * Evaluates an expression that may use the result. If it cannot do without a result that is null,
   * it gives null.
   */
  @Nullable Object ofResult(
      Expression expression,
      Invoked invoked,
      Map<String, @Nullable Object> others,
      @Nullable Object result) {
    Map<String, @Nullable Object> variables = new HashMap<>(others);
    if (!NO_RESULT.equals(result)) {
      variables.put("result", result);
    }
    try {
      return expression.getValue(context(invoked, variables));
    } catch (SpelEvaluationException e) {
      if (result == null && needsResult(expression)) {
        return null;
      }
      throw e;
    }
  }

  /** Takes a collection, an array or a single value. */
  static Iterable<?> elementsOf(@Nullable Object found) {
    return found instanceof Iterable<?> many
        ? many
        : ObjectUtils.isArray(found)
            ? Arrays.asList(ObjectUtils.toObjectArray(found))
            : Collections.singleton(found);
  }

  List<String> tags(
      List<Expression> expressions,
      Invoked invoked,
      Map<String, @Nullable Object> others,
      @Nullable Object result) {
    List<String> tags = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      for (Object tag : elementsOf(ofResult(expression, invoked, others, result))) {
        if (tag instanceof CharSequence
            || tag instanceof Number
            || tag instanceof Enum
            || tag instanceof UUID) {
          tags.add(tag.toString());
        } else if (tag != null) {
          throw invoked
              .method()
              .mistake(
                  "the tag \"%s\" is a %s, and must be text."
                      .formatted(expression.getExpressionString(), tag.getClass().getName()));
        }
      }
    }
    return tags;
  }

  private MethodBasedEvaluationContext context(
      Invoked invoked, Map<String, @Nullable Object> variables) {
    Method method = invoked.method().method();
    @Nullable Object[] arguments = invoked.invocation().getArguments();
    Root root =
        new Root(
            method,
            method.getName(),
            invoked.target(),
            invoked.method().targetClass(),
            Arrays.asList(arguments));
    MethodBasedEvaluationContext context =
        new MethodBasedEvaluationContext(root, method, arguments, names) {
          @Override
          public @Nullable Object lookupVariable(String name) {
            if (variables.containsKey(name)) {
              return variables.get(name);
            }
            Object found = super.lookupVariable(name);
            if (found == null && !isArgument(name, method)) {
              // SpEL would take it as null, and the tag 'product:null' is never invalidated.
              throw new EvaluationException(
                  "%s has no #%s at this point. Parameter names need the compiler's -parameters flag."
                      .formatted(ClassUtils.getQualifiedMethodName(method), name));
            }
            return found;
          }
        };
    context.setBeanResolver(beans);
    return context;
  }

  private boolean isArgument(String name, Method method) {
    return ObjectUtils.containsElement(names.getParameterNames(method), name)
        || IntStream.range(0, method.getParameterCount())
            .anyMatch(i -> name.equals("p" + i) || name.equals("a" + i));
  }
}
