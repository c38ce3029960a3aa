package dev.bellows.learn.trees.loss;

import dev.bellows.learn.data.Exponentials;
import dev.bellows.learn.team.ExactSum;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.model.Goal;
import dev.bellows.learn.trees.model.Objective;
import java.util.Arrays;

/**
 * LambdaMART's gradients, over the pairs that have a row near the top, scaled as XGBoost scales
 * them.
 */
record LambdaRank(Goal goal, double weightScale) {
  /** Keeps a pair of equal scores from getting an endless weight. */
  private static final double LEAST_DISTANCE = 0.01;

  /** Groups' weights are scaled to an average of 1. */
  static LambdaRank of(Team team, Goal goal, Scores scores) {
    ExactSum weights = new ExactSum();
    Ranking.forEach(scores, group -> weights.add(group.weight));
    return new LambdaRank(goal, team.sum(scores.groups.size())[0] / weights.total(team));
  }

  void differentiate(Scores scores, float[] gradients, float[] hessians) {
    Ranking.forEach(
        scores,
        group -> {
          double[] first = new double[group.rows.length];
          double[] second = new double[group.rows.length];
          double total = addPairs(group, first, second);
          double scale =
              group.weight
                  * weightScale
                  * (total > 1e-6 ? Exponentials.log(1 + total) / Exponentials.LOG_2 / total : 1);
          for (int place = 0; place < first.length; place++) {
            gradients[group.rows[place]] = (float) (first[place] * scale);
            hessians[group.rows[place]] = (float) (second[place] * scale);
          }
        });
  }

  private double addPairs(Ranking group, double[] first, double[] second) {
    int size = first.length;
    boolean weighted = goal.objective() == Objective.NDCG;
    double[] gains = group.gains(weighted && goal.exponentialGain());
    double[] discounts = new double[size];
    Arrays.setAll(discounts, Ranking::discount);
    double perIdeal = 1 / Ranking.ideal(gains, goal.rankedPairs());
    boolean spread = group.score(0) != group.score(size - 1);
    double total = 0;
    for (int upper = 0; upper < Math.min(size, goal.rankedPairs()); upper++) {
      for (int lower = upper + 1; lower < size; lower++) {
        if (gains[upper] != gains[lower]) {
          double sign = Math.signum(gains[upper] - gains[lower]);
          double distance = group.score(upper) - group.score(lower);
          double change =
              weighted
                  ? Math.abs(gains[upper] - gains[lower])
                      * (discounts[upper] - discounts[lower])
                      * perIdeal
                  : 1;
          change /= spread ? distance + LEAST_DISTANCE : 1;
          double wrong = 1 / (1 + Exponentials.exp(sign * distance));
          double curvature = 2 * change * Math.max(wrong * (1 - wrong), Loss.LEAST_HESSIAN);
          first[upper] -= sign * wrong * change;
          first[lower] += sign * wrong * change;
          second[upper] += curvature;
          second[lower] += curvature;
          total += 2 * wrong * change;
        }
      }
    }
    return total;
  }
}
