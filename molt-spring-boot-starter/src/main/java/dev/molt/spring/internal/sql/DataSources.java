package dev.molt.spring.internal.sql;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.jdbc.AutoEvict;
import dev.molt.spring.internal.compat.ClassPath;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.util.Map;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.util.ReflectionUtils;

/** Has a data source's connections watched, and keeps the type of its bean. */
final class DataSources implements MethodInterceptor {
  private static final boolean SPRING_JDBC =
      ClassPath.has("org.springframework.jdbc.datasource.DelegatingDataSource");

  /** All that were replaced or changed, by identity. */
  private static final Map<DataSource, Boolean> WATCHED =
      Caffeine.newBuilder().weakKeys().<DataSource, Boolean>build().asMap();

  private final DataSource target;
  private final AutoEvict autoEvict;
  private volatile boolean started;

  private DataSources(DataSource target, AutoEvict autoEvict) {
    this.target = target;
    this.autoEvict = autoEvict;
  }

  static DataSource watched(DataSource source, AutoEvict autoEvict) {
    if (WATCHED.containsKey(source)) {
      return source;
    }
    DataSource result =
        SPRING_JDBC && Delegating.watchTargets(source, autoEvict)
            ? source
            : proxy(source, autoEvict);
    WATCHED.put(result, true);
    return result;
  }

  private static DataSource proxy(DataSource source, AutoEvict autoEvict) {
    ProxyFactory factory = new ProxyFactory(source);
    int modifiers = source.getClass().getModifiers();
    factory.setProxyTargetClass(!Modifier.isFinal(modifiers) && Modifier.isPublic(modifiers));
    factory.addAdvice(new DataSources(source, autoEvict));
    return (DataSource) factory.getProxy(source.getClass().getClassLoader());
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    Object proxy = ((ProxyMethodInvocation) call).getProxy();
    if (call.getMethod().getName().equals("unwrap")
        && call.getArguments()[0] instanceof Class<?> type
        && type.isInstance(proxy)) {
      return proxy;
    }
    Object result = call.proceed();
    if (!(result instanceof Connection connection)) {
      return result;
    }
    if (!started && target.getClass().isInstance(proxy) && !AopUtils.isAopProxy(target)) {
      // Boot's metrics read the pool from a field of the bean.
      ReflectionUtils.shallowCopyFieldState(target, proxy);
    }
    started = true;
    return autoEvict.watch(connection);
  }

  /**
   * Spring's wrappers hand out a transaction's connection again and again, so the watch belongs
   * behind them.
   */
  private static final class Delegating {
    static boolean watchTargets(DataSource source, AutoEvict autoEvict) {
      if (!(source instanceof DelegatingDataSource wrapper)
          || wrapper.getTargetDataSource() == null) {
        return false;
      }
      wrapper.setTargetDataSource(watched(wrapper.getTargetDataSource(), autoEvict));
      DirectFieldAccessor fields = new DirectFieldAccessor(wrapper);
      if (fields.isReadableProperty("readOnlyDataSource")
          && fields.getPropertyValue("readOnlyDataSource") instanceof DataSource replica) {
        fields.setPropertyValue("readOnlyDataSource", watched(replica, autoEvict));
      }
      return true;
    }
  }
}
