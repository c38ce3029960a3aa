package dev.bellows.learn.trees;

import dev.bellows.learn.trees.grow.Growth;
import dev.bellows.learn.trees.loss.CustomMetric;
import dev.bellows.learn.trees.loss.CustomObjective;
import dev.bellows.learn.trees.loss.Metric;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.Goal;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that decides a model, beside its data.
 *
 * @param absent what a sparse row's other features hold
 * @param baseScore if null, it is estimated
 * @param patience the rounds without a better last metric after which training stops; 0 for no
 *     limit
 * @param maximize if null, the metric says which way is better
 */
public record Recipe(
    Goal goal,
    Growth growth,
    Forest.Schema schema,
    float absent,
    @Nullable Float baseScore,
    int rounds,
    int patience,
    List<String> metricNames,
    @Nullable Boolean maximize,
    @Nullable CustomObjective customObjective,
    @Nullable CustomMetric customMetric)
    implements Serializable {
  static final String TRAINING = "train-";
  static final String VALIDATION = "eval-";

  /** Refuses a name that does not suit the objective. */
  public List<Metric> metrics() {
    List<String> names =
        metricNames.isEmpty() ? List.of(goal.objective().usualMetric) : metricNames;
    return Stream.concat(
            names.stream().map(name -> Metric.named(name, goal)),
            Stream.ofNullable(customMetric).map(Metric::of))
        .toList();
  }

  public boolean isFinished(List<Forest.Round> done) {
    return done.size() >= rounds || (patience > 0 && done.size() - 1 - bestRound(done) >= patience);
  }

  /** After early stopping, the rounds past the best keep their metrics and lose their trees. */
  public Forest conclude(Forest forest) {
    List<Forest.Round> kept = new ArrayList<>(forest.rounds());
    for (int round = patience == 0 ? kept.size() : bestRound(kept) + 1;
        round < kept.size();
        round++) {
      kept.set(round, new Forest.Round(List.of(), kept.get(round).metrics()));
    }
    return forest.with(kept);
  }

  /** What a checkpoint holds of this run, which may have been asked for fewer rounds. */
  public Forest resume(Forest checkpoint) {
    int count = 0;
    while (count < checkpoint.rounds().size()
        && !isFinished(checkpoint.rounds().subList(0, count))) {
      count++;
    }
    return new Forest(
        goal, schema, checkpoint.baseScores(), List.copyOf(checkpoint.rounds().subList(0, count)));
  }

  private int bestRound(List<Forest.Round> done) {
    List<Metric> all = metrics();
    Metric last = all.get(all.size() - 1);
    int sign = (maximize == null ? last.isLargerBetter() : maximize) ? 1 : -1;
    int best = 0;
    double bestValue = Double.NEGATIVE_INFINITY;
    for (int round = 0; round < done.size(); round++) {
      Map<String, Double> metrics = done.get(round).metrics();
      double value =
          sign
              * metrics.getOrDefault(
                  VALIDATION + last.name(),
                  metrics.getOrDefault(TRAINING + last.name(), Double.NaN));
      if (value > bestValue) {
        best = round;
        bestValue = value;
      }
    }
    return best;
  }
}
