package dev.molt.spring.internal.intercept;

import dev.molt.adapter.Glance;
import dev.molt.adapter.Hit;
import dev.molt.adapter.Key;
import dev.molt.adapter.Transaction;
import dev.molt.spring.internal.intercept.MoltCacheInterceptor.Operation;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheableOperation;

/**
 * The commonest method: it blocks, and has one {@code Cacheable} with one cache. Its hits need none
 * of what a run of the method does, so that is made only after a miss.
 */
final class LoneRead {
  private LoneRead() {}

  static boolean fits(Invoked invoked, Operation operation) {
    return invoked.method().returned().kind() == Returned.Kind.VALUE
        && operation.definition() instanceof CacheableOperation
        && operation.caches.size() == 1;
  }

  static @Nullable Object run(Invoked invoked, Operation operation, Interception interception)
      throws Throwable {
    if (!operation.applies(null)) {
      operation.passOver();
      return interception.drive(new CacheAdvice(invoked, List.of(), interception), invoked);
    }
    Object userKey = operation.key(null);
    List<String> tags = interception.tagsOf(invoked);
    Target target = interception.targetOf(invoked, operation, operation.caches.get(0));
    Key key = target.key(userKey, tags);
    Transaction transaction = interception.transactionOf(invoked);
    Optional<Hit> hit = target.engine().near(key, target.spec(), transaction);
    if (hit.isEmpty()) {
      Glance glance = target.engine().glance(key, target.spec(), transaction);
      hit = glance.look();
      if (hit.isEmpty()) {
        CacheAdvice advice = new CacheAdvice(invoked, List.of(), interception);
        advice.readTargets.add(target);
        advice.reads.add((call, subscriber) -> glance.readIn(call, operation::allowsStoring));
        return interception.drive(advice, invoked, transaction);
      }
    }
    return invoked.method().returned().wrap(hit.get().value());
  }
}
