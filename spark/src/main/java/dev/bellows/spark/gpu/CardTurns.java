package dev.bellows.spark.gpu;

import dev.bellows.spark.interop.Questions;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;

/**
 * Numbers the live executors of each host from 0, on the driver, so that they take its cards in
 * turn.
 */
public final class CardTurns extends SparkListener {
  private static final Questions.Question<String[], Integer> TURN =
      new Questions.Question<>("turn", String[].class, Integer.class);

  private record Seat(String host, int turn) {}

  private final Map<String, Seat> byExecutor = new HashMap<>();

  public CardTurns(Questions questions) {
    questions.answer(TURN, hostAndExecutor -> take(hostAndExecutor[0], hostAndExecutor[1]));
  }

  /** Without an answer any card will do; they may only be less evenly used. */
  static int ask(PluginContext plugin) {
    return TURN.ask(plugin, new String[] {Questions.host(), plugin.executorID()})
        .orElse(plugin.executorID().hashCode());
  }

  synchronized int take(String host, String executor) {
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
