package dev.bellows.learn.trees.loss;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Exponentials;
import dev.bellows.learn.data.Targets;
import dev.bellows.learn.team.ExactSum;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.model.Goal;
import dev.bellows.learn.trees.model.Link;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * The constant that a model starts from: the one with the least loss, in the form that XGBoost
 * stores.
 */
public final class BaseScores {
  /** Keeps a class with no rows, and a count that is always zero, from an infinite score. */
  private static final double LEAST = 1e-6;

  private BaseScores() {}

  public static List<Float> of(Team team, Goal goal, Targets targets) {
    if (goal.objective().link == Link.SOFTMAX) {
      return ofClasses(team, goal.outputs(), targets);
    }
    double base =
        switch (goal.objective()) {
          case ABSOLUTE_ERROR, PSEUDO_HUBER -> quantile(team, targets, 0.5);
          case QUANTILE -> quantile(team, targets, goal.quantileAlpha());
          case SQUARED_LOG_ERROR ->
              StrictMath.expm1(mean(team, targets, 1, label -> Exponentials.log(1.0 + label)));
          case POISSON, GAMMA, TWEEDIE -> {
            double mean = mean(team, targets, 1, label -> label);
            yield mean > 0 ? mean : LEAST;
          }
          case LOGISTIC, LOGISTIC_REGRESSION -> chance(team, goal, targets);
          case RAW_LOGISTIC -> Link.LOGISTIC.scoreOf((float) chance(team, goal, targets));
          case SQUARED_ERROR -> mean(team, targets, goal.scalePosWeight(), label -> label);
          default -> 0;
        };
    if (!Double.isFinite(base)) {
      throw new BadInputException(
          "The labels times their weights pass the range of a float, or weigh nothing.");
    }
    return List.of((float) base);
  }

  private static double chance(Team team, Goal goal, Targets targets) {
    return Math.max(
        LEAST, Math.min(1 - LEAST, mean(team, targets, goal.scalePosWeight(), label -> label)));
  }

  private static double quantile(Team team, Targets targets, double share) {
    return Quantiles.of(team, targets, targets.labels(), row -> 0, 1, share)[0];
  }

  private static double mean(
      Team team, Targets targets, double positiveWeight, DoubleUnaryOperator function) {
    ExactSum values = new ExactSum();
    ExactSum weights = new ExactSum();
    for (int row = 0; row < targets.rows(); row++) {
      float label = targets.labels()[row];
      double weight =
          targets.weight(row) * (positiveWeight != 1 && label == 1 ? positiveWeight : 1);
      values.add((float) (weight * function.applyAsDouble(label)));
      weights.add((float) weight);
    }
    return values.total(team) / weights.total(team);
  }

  /** The logarithms of the classes' shares, centred. */
  private static List<Float> ofClasses(Team team, int classes, Targets targets) {
    double scale = Quantiles.weightScale(team, targets.weights());
    long[] own = new long[classes];
    for (int row = 0; row < targets.rows(); row++) {
      own[(int) targets.labels()[row]] += (long) (targets.weight(row) * scale);
    }
    long[] weights = team.sum(own);
    double total = (double) Arrays.stream(weights).sum();
    double[] logs =
        Arrays.stream(weights)
            .mapToDouble(weight -> StrictMath.log(Math.max(LEAST, weight / total)))
            .toArray();
    double centre = Arrays.stream(logs).reduce(0, Double::sum) / classes;
    return Arrays.stream(logs).mapToObj(log -> (float) (log - centre)).toList();
  }
}
