package dev.bellows.learn.trees.loss;

import dev.bellows.learn.data.Exponentials;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.model.Goal;
import dev.bellows.learn.trees.model.Objective;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An objective's derivatives at one member's scores. */
public final class Loss {
  static final float LEAST_HESSIAN = 1e-16f;

  private final Team team;
  private final Goal goal;
  private final Scores scores;
  private final float[] labels;
  private final @Nullable CustomObjective custom;
  private final @Nullable LambdaRank ranking;

  /** A custom objective's results for all outputs: the gradients, then the hessians. */
  private final float[][] customResults;

  /** A derivative, from a row's prediction and label. */
  private interface Derivative {
    double at(double prediction, double label);
  }

  public Loss(Team team, Goal goal, Scores scores, @Nullable CustomObjective custom) {
    this.team = team;
    this.goal = goal;
    this.scores = scores;
    this.custom = custom;
    labels = scores.targets.labels();
    ranking = custom == null && goal.objective().ranks() ? LambdaRank.of(team, goal, scores) : null;
    customResults = new float[2][custom == null ? 0 : scores.raw.length];
  }

  /** Comes before a round's trees, all of which are fitted to the scores as they are now. */
  public void startRound() {
    if (custom == null) {
      return;
    }
    double[][] buffers = new double[3][scores.outputs];
    for (int row = 0; row < scores.rows; row++) {
      custom.differentiate(
          scores.ofRow(scores.raw, row, buffers[0]), labels[row], buffers[1], buffers[2]);
      for (int output = 0; output < scores.outputs; output++) {
        customResults[0][output * scores.rows + row] = (float) buffers[1][output];
        customResults[1][output * scores.rows + row] = (float) buffers[2][output];
      }
    }
  }

  public void differentiate(int output, float[] gradients, float[] hessians) {
    if (ranking != null) {
      ranking.differentiate(scores, gradients, hessians);
      return;
    }
    if (custom != null) {
      System.arraycopy(customResults[0], output * scores.rows, gradients, 0, scores.rows);
      System.arraycopy(customResults[1], output * scores.rows, hessians, 0, scores.rows);
    } else {
      builtIn(output, gradients, hessians);
    }
    float[] weights = scores.targets.weights();
    for (int row = 0; row < weights.length; row++) {
      gradients[row] *= weights[row];
      hessians[row] *= weights[row];
    }
  }

  /** A loss with no curvature takes each leaf's weight from its rows' residuals. */
  public void refit(int[] leaves, double[] weights) {
    Objective objective = goal.objective();
    if (custom != null
        || (objective != Objective.ABSOLUTE_ERROR && objective != Objective.QUANTILE)) {
      return;
    }
    float[] residuals = new float[scores.rows];
    for (int row = 0; row < residuals.length; row++) {
      residuals[row] = labels[row] - scores.raw[row];
    }
    double share = objective == Objective.QUANTILE ? goal.quantileAlpha() : 0.5;
    float[] quantiles =
        Quantiles.of(team, scores.targets, residuals, row -> leaves[row], weights.length, share);
    Arrays.setAll(
        weights, node -> Float.isFinite(quantiles[node]) ? quantiles[node] : weights[node]);
  }

  private void builtIn(int output, float[] gradients, float[] hessians) {
    float[] predictions = scores.predictions;
    switch (goal.objective()) {
      case SOFTMAX, SOFT_PROBABILITIES -> {
        for (int row = 0, start = output * scores.rows; row < labels.length; row++) {
          float chance = predictions[start + row];
          gradients[row] = chance - ((((int) labels[row] ^ output) - 1) >>> 31);
          hessians[row] = 2 * chance * (1 - chance);
        }
      }
      case SQUARED_ERROR, LOGISTIC, RAW_LOGISTIC, LOGISTIC_REGRESSION -> {
        for (int row = 0; row < labels.length; row++) {
          gradients[row] = predictions[row] - labels[row];
          hessians[row] = predictions[row] * (1 - predictions[row]);
        }
        if (goal.objective() == Objective.SQUARED_ERROR) {
          Arrays.fill(hessians, 1);
        }
        weighPositives(gradients, hessians);
      }
      default -> {
        fill(gradients, gradient());
        fill(hessians, hessian());
      }
    }
  }

  private void weighPositives(float[] gradients, float[] hessians) {
    float weight = (float) goal.scalePosWeight();
    for (int row = 0; weight != 1 && row < labels.length; row++) {
      gradients[row] *= labels[row] == 1 ? weight : 1;
      hessians[row] *= labels[row] == 1 ? weight : 1;
    }
  }

  private void fill(float[] results, Derivative derivative) {
    for (int row = 0; row < labels.length; row++) {
      results[row] = (float) derivative.at(scores.predictions[row], labels[row]);
    }
  }

  private Derivative gradient() {
    return switch (goal.objective()) {
      case SQUARED_LOG_ERROR -> (value, label) -> logError(value, label) / onePlus(value);
      case ABSOLUTE_ERROR -> (value, label) -> Math.signum(value - label);
      case QUANTILE -> (value, label) -> (value >= label ? 1 : 0) - goal.quantileAlpha();
      case PSEUDO_HUBER -> (value, label) -> (value - label) / huberScale(goal, value - label);
      case GAMMA -> (value, label) -> 1 - label / value;
      case TWEEDIE -> (value, label) -> (value - label) * power(value, 1 - goal.tweediePower());
      default -> (value, label) -> value - label;
    };
  }

  private Derivative hessian() {
    double damping = StrictMath.exp(goal.poissonStep());
    double index = goal.tweediePower();
    return switch (goal.objective()) {
      case SQUARED_LOG_ERROR ->
          (value, label) ->
              Math.max(1e-6, (1 - logError(value, label)) / (onePlus(value) * onePlus(value)));
      case PSEUDO_HUBER ->
          (value, label) -> {
            double scale = huberScale(goal, value - label);
            return 1 / (scale * scale * scale);
          };
      case POISSON -> (value, label) -> value * damping;
      case GAMMA -> (value, label) -> label / value;
      case TWEEDIE ->
          (value, label) -> ((2 - index) * value - (1 - index) * label) * power(value, 1 - index);
      default -> (value, label) -> 1;
    };
  }

  static double logError(double value, double label) {
    return Exponentials.log(onePlus(value) / (1 + label));
  }

  static double huberScale(Goal goal, double error) {
    return Math.sqrt(1 + error * error / (goal.huberSlope() * goal.huberSlope()));
  }

  static double power(double base, double exponent) {
    return Exponentials.exp(exponent * Exponentials.log(Math.max(base, Float.MIN_NORMAL)));
  }

  private static double onePlus(double value) {
    return Math.max(1e-6, 1 + value);
  }
}
