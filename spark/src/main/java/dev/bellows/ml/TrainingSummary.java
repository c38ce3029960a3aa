package dev.bellows.ml;

import dev.bellows.learn.trees.model.Forest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What was measured in training.
 *
 * @param history each round's value of each metric, by names such as {@code train-auc} and {@code
 *     eval-auc}
 * @param bestIteration the last round whose trees the model has, counted from 0
 * @param gpuRows the rows that GPUs worked on, counted at each step; 0 for a model that was loaded
 */
public record TrainingSummary(Map<String, List<Double>> history, int bestIteration, long gpuRows) {
  static TrainingSummary of(Trained trained) {
    Map<String, List<Double>> history = new TreeMap<>();
    List<Forest.Round> rounds = trained.forest().rounds();
    rounds.forEach(
        round ->
            round
                .metrics()
                .forEach(
                    (name, value) ->
                        history.computeIfAbsent(name, key -> new ArrayList<>()).add(value)));
    return new TrainingSummary(
        history,
        (int) rounds.stream().filter(round -> !round.trees().isEmpty()).count() - 1,
        trained.gpuRows);
  }

  /** Of the metric that comes first in the alphabet. */
  public double[] trainObjectiveHistory() {
    return first("train-");
  }

  /** Empty if there was no {@code evalDataset}. */
  public double[] validationObjectiveHistory() {
    return first("eval-");
  }

  private double[] first(String prefix) {
    return history.entrySet().stream()
        .filter(metric -> metric.getKey().startsWith(prefix))
        .limit(1)
        .flatMap(metric -> metric.getValue().stream())
        .mapToDouble(value -> value)
        .toArray();
  }
}
