package dev.bellows.spark.suite;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/**
 * Spreads work over the cores. Hadoop's streams need the common pool, so it must not wait there.
 */
final class InParallel {
  private InParallel() {}

  static <T, R> List<R> map(List<T> inputs, Function<T, R> work) {
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      return inputs.stream()
          .map(input -> CompletableFuture.supplyAsync(() -> work.apply(input), threads))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    } finally {
      threads.shutdownNow();
    }
  }
}
