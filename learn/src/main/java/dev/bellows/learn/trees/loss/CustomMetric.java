package dev.bellows.learn.trees.loss;

import java.io.Serializable;

/**
 * A metric of the user's own: the weighted mean of a value for each row. It is called from several
 * threads.
 */
public interface CustomMetric extends Serializable {
  /** The predictions are probabilities, where the objective gives them. */
  double of(double[] predictions, double label);

  default String name() {
    return "custom";
  }

  default boolean isLargerBetter() {
    return false;
  }
}
