package dev.bellows.cuda.fault;

import dev.bellows.cuda.driver.DriverApi;
import java.util.Arrays;

/**
 * When to inject a fault, and which.
 *
 * @param function a driver function with no suffix such as {@code _v2}, or {@code *}
 * @param kernel only launches of the kernel with this name or full name, unless it is empty
 * @param nthCall the first matching call that may fail, counting from 1
 * @param count how many faults it injects at most
 * @param duringStartUp whether calls count before the card has passed its self-check
 */
public record FaultRule(
    String function,
    String kernel,
    long nthCall,
    double percent,
    long count,
    boolean duringStartUp,
    long delayMillis,
    Effect effect,
    int code) {
  public static final String ANY_FUNCTION = "*";

  /** The first three are in the order of their numbers in a file. */
  public enum Effect {
    TRAP,
    ASSERT,
    RETURN_CODE,
    ONLY_DELAY
  }

  public static String withoutSuffix(String function) {
    return function.replaceFirst("(_v\\d+|_pt[a-z]{2})+$", "");
  }

  /** Whether Bellows ever makes such a call. */
  public static boolean isCalled(String function) {
    return function.equals(ANY_FUNCTION)
        || Arrays.stream(DriverApi.class.getMethods())
            .anyMatch(method -> withoutSuffix(method.getName()).equals(function));
  }

  boolean suits(String launched) {
    return kernel.isEmpty() || launched.equals(kernel) || launched.endsWith("/" + kernel);
  }
}
