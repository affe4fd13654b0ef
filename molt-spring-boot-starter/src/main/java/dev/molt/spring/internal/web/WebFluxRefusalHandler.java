package dev.molt.spring.internal.web;

import java.util.Optional;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.ErrorResponse;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

/** Gives a refused load the status 503, and leaves the body to the usual error handler. */
final class WebFluxRefusalHandler implements WebExceptionHandler, Ordered {
  @Override
  public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
    Optional<String> retryAfter = OverloadResponses.retryAfter(failure);
    boolean hasStatus = failure instanceof ErrorResponse;
    if (retryAfter.isEmpty() || hasStatus || exchange.getResponse().isCommitted()) {
      return Mono.error(failure);
    }
    exchange.getResponse().getHeaders().set(HttpHeaders.RETRY_AFTER, retryAfter.get());
    return Mono.error(new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, null, failure));
  }

  /** Just before Boot's handler, and after an application's handler of the same order. */
  @Override
  public int getOrder() {
    return -2;
  }
}
