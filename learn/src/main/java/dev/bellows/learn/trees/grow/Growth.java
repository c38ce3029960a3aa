package dev.bellows.learn.trees.grow;

import java.io.Serializable;
import java.util.List;

/**
 * How trees grow, in XGBoost's terms. A limit of 0 is none.
 *
 * @param monotone for the first features: 1 if the score must not fall as one rises, -1 if it must
 *     not rise
 * @param interactions the groups of features that may share a path; any may if there are none
 */
public record Growth(
    double eta,
    double gamma,
    double lambda,
    double alpha,
    double minChildWeight,
    double maxDeltaStep,
    int maxDepth,
    int maxLeaves,
    boolean bestFirst,
    int maxBins,
    int parallelTrees,
    double rowShare,
    double treeShare,
    double levelShare,
    double nodeShare,
    int maxOneHot,
    int maxCategories,
    List<Integer> monotone,
    List<List<Integer>> interactions,
    long seed)
    implements Serializable {
  public static final Growth USUAL =
      new Growth(
          0.3, 0, 1, 0, 1, 0, 6, 0, false, 256, 1, 1, 1, 1, 1, 4, 64, List.of(), List.of(), 0);

  int direction(int feature) {
    return feature < monotone.size() ? monotone.get(feature) : 0;
  }

  /** The best value, within some bounds, for rows with these sums. */
  double weight(double gradient, double hessian, double lower, double upper) {
    double shrunk = Math.copySign(Math.max(0, Math.abs(gradient) - alpha), gradient);
    double weight = hessian < minChildWeight || hessian <= 0 ? 0 : -shrunk / (hessian + lambda);
    weight = maxDeltaStep == 0 ? weight : Math.max(-maxDeltaStep, Math.min(maxDeltaStep, weight));
    return Math.max(lower, Math.min(upper, weight)) + 0.0;
  }

  /** Twice what the loss falls by. It is at most {@code gradient^2 / (hessian + lambda)}. */
  double gain(double gradient, double hessian, double weight) {
    return -(2 * gradient * weight
        + (hessian + lambda) * weight * weight
        + 2 * alpha * Math.abs(weight));
  }
}
