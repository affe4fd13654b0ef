package dev.molt.spring.internal.adopt;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.spring.internal.compat.Fields;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.event.command.CommandListener;
import io.lettuce.core.event.command.CommandStartedEvent;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CompleteableCommand;
import io.lettuce.core.protocol.RedisCommand;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.util.ByteUtils;

/**
 * Hears the writes of the application's own Redis connections. A template's delete does not wait
 * for near caches, and the read that follows it in this process must miss all the same (P8).
 */
final class OwnTemplates implements CommandListener, SmartLifecycle {
  private static final Set<String> CHANGE_FIRST_KEY =
      Set.of(
          "SET SETEX PSETEX GETSET GETDEL GETEX APPEND SETRANGE RESTORE MOVE EXPIRE PEXPIRE EXPIREAT PEXPIREAT EVAL EVALSHA FCALL"
              .split(" "));
  private static final Set<String> CHANGE_ALL_KEYS =
      Set.of("DEL UNLINK MSET RENAME RENAMENX FLUSHDB FLUSHALL SWAPDB".split(" "));

  private final Supplier<List<Molt>> molts;
  private final Map<LettuceConnectionFactory, Optional<AbstractRedisClient>> clients =
      Collections.synchronizedMap(new WeakHashMap<>());
  private volatile boolean metOtherClient;
  private volatile boolean running;

  OwnTemplates(Supplier<List<Molt>> molts) {
    this.molts = molts;
  }

  /** Takes a factory that nothing has used yet. Lettuce tells only of connections opened later. */
  void add(RedisConnectionFactory factory) {
    if (!(Fields.unproxied(factory) instanceof LettuceConnectionFactory lettuce)) {
      metOtherClient = true;
    } else if (listenTo(lettuce) && lettuce.getEagerInitialization()) {
      lettuce.resetConnection();
      lettuce.initConnection();
    }
  }

  /** A factory has a new client after each start. */
  @Override
  public void start() {
    List.copyOf(clients.keySet()).forEach(this::listenTo);
    running = true;
  }

  @Override
  public void stop() {
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Just after the factories, and so before whatever uses them. */
  @Override
  public int getPhase() {
    return 1;
  }

  private boolean listenTo(LettuceConnectionFactory factory) {
    Optional<AbstractRedisClient> client =
        Optional.ofNullable(factory.isRunning() ? factory.getNativeClient() : null);
    boolean isNew = !client.equals(clients.put(factory, client)) && client.isPresent();
    if (isNew) {
      client.get().addListener(this);
    }
    return isNew;
  }

  /** Jedis and Redisson have no listener for their commands. */
  boolean hears(@Nullable Object factory) {
    return !metOtherClient
        && factory != null
        && Fields.unproxied(factory) instanceof LettuceConnectionFactory;
  }

  /** The listener's own call for the end comes after the caller has gone on, or never. */
  @Override
  public void commandStarted(CommandStartedEvent event) {
    RedisCommand<Object, Object, Object> command = event.getCommand();
    String name = command.getType().toString().toUpperCase(Locale.ROOT);
    boolean firstOnly = CHANGE_FIRST_KEY.contains(name);
    if ((firstOnly || CHANGE_ALL_KEYS.contains(name))
        && command instanceof CompleteableCommand<?> sent) {
      CommandArgs<Object, Object> arguments = command.getArgs();
      byte[] key =
          arguments != null && (firstOnly || arguments.count() == 1)
              ? bytesOf(arguments.getFirstEncodedKey())
              : null;
      List<Runnable> ends =
          molts.get().stream().map(molt -> Adapters.engineOf(molt).beginOtherWrite(key)).toList();
      AtomicBoolean ended = new AtomicBoolean();
      sent.onComplete(
          (reply, failure) -> {
            if (ended.compareAndSet(false, true)) {
              ends.forEach(Runnable::run);
            }
          });
    }
  }

  private static byte @Nullable [] bytesOf(@Nullable ByteBuffer key) {
    return key == null ? null : ByteUtils.getBytes(key);
  }
}
