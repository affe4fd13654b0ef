package dev.molt.spring.internal.intercept;

import dev.molt.adapter.SourceCall;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.ThreadContextElement;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a suspend function's load current on every thread that its coroutines run on, so that a
 * blocking cached call in it counts as nested (P10).
 */
final class CoroutineCarrier extends AbstractCoroutineContextElement
    implements ThreadContextElement<Runnable> {
  private static final CoroutineContext.Key<CoroutineCarrier> KEY = new CoroutineContext.Key<>() {};

  private final SourceCall call;

  private CoroutineCarrier(SourceCall call) {
    super(KEY);
    this.call = call;
  }

  /**
   * Spring runs the function in the context of its last argument, which is the caller's
   * continuation.
   */
  static @Nullable Object[] carrying(SourceCall call, @Nullable Object[] arguments) {
    @Nullable Object[] carried = arguments.clone();
    if (carried[carried.length - 1] instanceof Continuation<?> caller) {
      carried[carried.length - 1] =
          new Carried<>(caller, caller.getContext().plus(new CoroutineCarrier(call)));
    }
    return carried;
  }

  @Override
  public Runnable updateThreadContext(CoroutineContext context) {
    return call.carryHere();
  }

  @Override
  public void restoreThreadContext(CoroutineContext context, Runnable leave) {
    leave.run();
  }

  private record Carried<T>(Continuation<T> caller, CoroutineContext context)
      implements Continuation<T> {
    @Override
    public CoroutineContext getContext() {
      return context;
    }

    @Override
    public void resumeWith(Object result) {
      caller.resumeWith(result);
    }
  }
}
