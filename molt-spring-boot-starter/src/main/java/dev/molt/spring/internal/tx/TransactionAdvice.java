package dev.molt.spring.internal.tx;

import static org.springframework.transaction.TransactionDefinition.ISOLATION_READ_UNCOMMITTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.molt.spring.internal.compat.Fields;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ReflectionUtils;

/** Finds the transaction advice that a call has yet to pass, on this proxy or on one inside it. */
final class TransactionAdvice {
  // Spring has no public way to the rest of a call's advice.
  private static final Field CHAIN =
      Fields.field(ReflectiveMethodInvocation.class, "interceptorsAndDynamicMethodMatchers");
  private static final Field POSITION =
      Fields.field(ReflectiveMethodInvocation.class, "currentInterceptorIndex");

  private TransactionAdvice() {}

  static Demarcation ahead(MethodInvocation invocation) {
    Object target = invocation.getThis();
    List<Object> advice = new ArrayList<>();
    if (invocation instanceof ReflectiveMethodInvocation) {
      List<?> chain = (List<?>) read(CHAIN, invocation);
      advice.addAll(chain.subList((Integer) read(POSITION, invocation) + 1, chain.size()));
    }
    for (Object inner = target;
        inner instanceof Advised proxy;
        inner = AopProxyUtils.getSingletonTarget(inner)) {
      Stream.of(proxy.getAdvisors()).map(Advisor::getAdvice).forEach(advice::add);
    }
    for (Object next : advice) {
      TransactionAttributeSource source =
          next instanceof TransactionInterceptor own ? own.getTransactionAttributeSource() : null;
      TransactionAttribute found =
          source == null || target == null
              ? null
              : source.getTransactionAttribute(
                  invocation.getMethod(), AopProxyUtils.ultimateTargetClass(target));
      if (found != null) {
        int propagation = found.getPropagationBehavior();
        return new Demarcation(
            propagation == PROPAGATION_REQUIRES_NEW || propagation == PROPAGATION_NOT_SUPPORTED,
            found.getIsolationLevel() == ISOLATION_READ_UNCOMMITTED);
      }
    }
    return Demarcation.NONE;
  }

  private static Object read(Field field, Object owner) {
    return Objects.requireNonNull(ReflectionUtils.getField(field, owner));
  }
}
