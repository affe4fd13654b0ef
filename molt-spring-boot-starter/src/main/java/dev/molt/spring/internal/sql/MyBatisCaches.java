package dev.molt.spring.internal.sql;

import dev.molt.jdbc.AutoEvict;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.RowBounds;
import org.apache.ibatis.session.SqlSessionFactory;
import org.jspecify.annotations.Nullable;

/** Reports the queries that a mapper's second-level cache may answer with no SQL. */
@Intercepts(
    @Signature(
        type = Executor.class,
        method = "query",
        args = {MappedStatement.class, Object.class, RowBounds.class, ResultHandler.class}))
final class MyBatisCaches implements Interceptor {
  private final AutoEvict autoEvict;

  private MyBatisCaches(AutoEvict autoEvict) {
    this.autoEvict = autoEvict;
  }

  static void watch(Object bean, AutoEvict autoEvict) {
    if (bean instanceof SqlSessionFactory factory && factory.getConfiguration().isCacheEnabled()) {
      factory.getConfiguration().addInterceptor(new MyBatisCaches(autoEvict));
    }
  }

  @Override
  public @Nullable Object intercept(Invocation call) throws Throwable {
    MappedStatement query = (MappedStatement) call.getArgs()[0];
    if (query.getCache() != null && query.isUseCache()) {
      autoEvict.noteUnseenRead();
    }
    return call.proceed();
  }
}
