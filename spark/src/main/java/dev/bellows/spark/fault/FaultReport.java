package dev.bellows.spark.fault;

import dev.bellows.cuda.driver.Fault;
import java.util.TreeSet;

/**
 * What an executor tells the driver when it gives up its card.
 *
 * @param wantsToExit whether its policy is to exit, and a fresh process would help
 */
record FaultReport(String executor, String host, Fault fault, String query, boolean wantsToExit) {
  /**
   * A card keeps its UUID where a host's name changes with each pod. Without one, the host will do.
   */
  String culprit() {
    return fault.card().isEmpty() ? host : fault.card();
  }

  String describe(String action) {
    return "GPU fault on executor %s, host %s, card %s: %s. Kernels: %s. Query: %s. Action: %s."
        .formatted(
            executor,
            host,
            fault.card().isEmpty() ? "unknown" : fault.card(),
            fault.error(),
            fault.kernels().isEmpty() ? "none" : String.join(", ", new TreeSet<>(fault.kernels())),
            query,
            action);
  }
}
