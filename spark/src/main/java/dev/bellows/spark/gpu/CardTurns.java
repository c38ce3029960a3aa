package dev.bellows.spark.gpu;

import java.util.HashMap;
import java.util.Map;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;

/**
 * Numbers the live executors of each host from 0, on the driver, so that they take its cards in
 * turn.
 */
public final class CardTurns extends SparkListener {
  private record Seat(String host, int turn) {}

  private final Map<String, Seat> byExecutor = new HashMap<>();

  public synchronized int take(String host, String executor) {
    int turn = 0;
    while (byExecutor.containsValue(new Seat(host, turn))) {
      turn++;
    }
    byExecutor.put(executor, new Seat(host, turn));
    return turn;
  }

  @Override
  public synchronized void onExecutorRemoved(SparkListenerExecutorRemoved removed) {
    byExecutor.remove(removed.executorId());
  }
}
