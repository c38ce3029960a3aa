package dev.bellows.learn.trees.loss;

import java.io.Serializable;

/**
 * A loss of the user's own. It is called from several threads, and its results must depend on its
 * arguments alone.
 */
public interface CustomObjective extends Serializable {
  /**
   * Sets one row's first and second derivatives by each of its raw scores. Bellows applies its
   * weight.
   */
  void differentiate(double[] scores, double label, double[] gradients, double[] hessians);
}
