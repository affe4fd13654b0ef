package dev.molt.torture.app;

import dev.molt.torture.ledger.Arrivals;
import dev.molt.torture.ledger.Arrivals.Sender;
import dev.molt.torture.ledger.Row;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.data.redis.cache.RedisCacheWriter;

/** Enters in the ledger what the plain process's blocking calls store. It changes nothing. */
final class WatchedWriter implements InvocationHandler {
  private final RedisCacheWriter real;
  private final Arrivals arrivals;

  private WatchedWriter(RedisCacheWriter real, Arrivals arrivals) {
    this.real = real;
    this.arrivals = arrivals;
  }

  static RedisCacheWriter of(RedisCacheWriter real, Arrivals arrivals) {
    return (RedisCacheWriter)
        Proxy.newProxyInstance(
            WatchedWriter.class.getClassLoader(),
            new Class<?>[] {RedisCacheWriter.class},
            new WatchedWriter(real, arrivals));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    List<Row> sent = new ArrayList<>(1);
    // After the cache's name and the key comes the value, or its loader.
    if (arguments != null && arguments.length > 2) {
      if (arguments[2] instanceof byte[] value) {
        send(value, sent);
      } else if (arguments[2] instanceof Supplier<?> loader) {
        arguments[2] = (Supplier<byte[]>) () -> send((byte[]) loader.get(), sent);
      }
    }
    Object result = AopUtils.invokeJoinpointUsingReflection(real, method, arguments);
    sent.forEach(row -> arrivals.arrived(row, Sender.PLAIN));
    return result;
  }

  private byte[] send(byte[] value, List<Row> sent) {
    Row row = RowSerializer.parse(value);
    arrivals.sending(row, Sender.PLAIN);
    sent.add(row);
    return value;
  }
}
