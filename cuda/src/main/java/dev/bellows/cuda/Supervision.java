package dev.bellows.cuda;

import dev.bellows.cuda.driver.Health;
import dev.bellows.cuda.driver.Interceptor;
import java.time.Duration;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * What a process does about its card's faults.
 *
 * @param timeout the longest that a call of the driver may take
 * @param isRetired tells the cards that must not be used, by their labels
 * @param isBanned tells the kernels that must not be launched on a card
 * @param handOver gives work for another thread what it needs of the calling one
 */
public record Supervision(
    Health health,
    Interceptor interceptor,
    Duration timeout,
    Predicate<String> isRetired,
    BiPredicate<String, String> isBanned,
    UnaryOperator<Runnable> handOver) {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);

  public static Supervision plain() {
    return new Supervision(
        new Health(fault -> {}),
        Interceptor.NONE,
        DEFAULT_TIMEOUT,
        card -> false,
        (card, kernel) -> false,
        work -> work);
  }

  public Supervision through(Interceptor other) {
    return new Supervision(health, other, timeout, isRetired, isBanned, handOver);
  }
}
