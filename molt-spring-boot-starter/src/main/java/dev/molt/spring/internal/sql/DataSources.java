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

/** Has data sources' connections watched, and keeps the types of their beans. */
final class DataSources {
  private static final boolean SPRING_JDBC =
      ClassPath.has("org.springframework.jdbc.datasource.DelegatingDataSource");

  private final AutoEvict autoEvict;

  /** All that were made or changed here, by identity. */
  private final Map<DataSource, Boolean> done =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().<DataSource, Boolean>build().asMap();

  DataSources(AutoEvict autoEvict) {
    this.autoEvict = autoEvict;
  }

  DataSource watched(DataSource source) {
    if (done.containsKey(source)) {
      return source;
    }
    DataSource result =
        SPRING_JDBC && Delegating.watchTargets(source, this) ? source : proxy(source);
    done.put(result, true);
    return result;
  }

  private DataSource proxy(DataSource source) {
    ProxyFactory factory = new ProxyFactory(source);
    int modifiers = source.getClass().getModifiers();
    factory.setProxyTargetClass(!Modifier.isFinal(modifiers) && Modifier.isPublic(modifiers));
    factory.addAdvice(new Watching(source));
    return (DataSource) factory.getProxy(source.getClass().getClassLoader());
  }

  private final class Watching implements MethodInterceptor {
    private final DataSource target;
    private volatile boolean started;

    Watching(DataSource target) {
      this.target = target;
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
      if (!started) {
        started = true;
        if (target.getClass().isInstance(proxy) && !AopUtils.isAopProxy(target)) {
          // Boot's metrics read the pool from a field of the bean.
          ReflectionUtils.shallowCopyFieldState(target, proxy);
        }
      }
      return autoEvict.watch(connection);
    }
  }

  /**
   * Spring's wrappers hand out a transaction's connection again and again, so the watch belongs
   * behind them.
   */
  private static final class Delegating {
    static boolean watchTargets(DataSource source, DataSources all) {
      if (!(source instanceof DelegatingDataSource wrapper)
          || wrapper.getTargetDataSource() == null) {
        return false;
      }
      wrapper.setTargetDataSource(all.watched(wrapper.getTargetDataSource()));
      DirectFieldAccessor fields = new DirectFieldAccessor(wrapper);
      if (fields.isReadableProperty("readOnlyDataSource")
          && fields.getPropertyValue("readOnlyDataSource") instanceof DataSource replica) {
        fields.setPropertyValue("readOnlyDataSource", all.watched(replica));
      }
      return true;
    }
  }
}
