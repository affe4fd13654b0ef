package dev.molt.internal.store;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The outcome of a step that either applies or does not. */
public sealed interface Answer permits Answer.Given, Unavailable {

  /** Completes with the worst of the answers. A no is certain, so it counts before trouble. */
  static CompletableFuture<Answer> ofAll(List<CompletableFuture<Answer>> answers) {
    return answers.size() == 1
        ? answers.get(0)
        : Futures.all(answers)
            .thenApply(
                ended -> {
                  List<Answer> all = answers.stream().map(CompletableFuture::join).toList();
                  return Stream.<Answer>of(Given.NO, Unavailable.OUTAGE, Unavailable.DECLINED)
                      .filter(all::contains)
                      .findFirst()
                      .orElse(Given.YES);
                });
  }

  /** The store answered. */
  enum Given implements Answer {
    YES,
    NO;

    public static Given of(boolean yes) {
      return yes ? YES : NO;
    }
  }
}
