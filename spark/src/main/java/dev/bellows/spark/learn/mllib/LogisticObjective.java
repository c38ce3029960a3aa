package dev.bellows.spark.learn.mllib;

import dev.bellows.bridge.Differentiable;
import dev.bellows.learn.linear.LogisticLoss;
import dev.bellows.learn.linear.Moments;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.input.InstanceSet;
import java.util.Arrays;

/**
 * The mean log loss and its L2 penalty, over standardised features, which are centred too if there
 * is an intercept. A solution is [each set's coefficients][the intercepts, if any].
 *
 * @param scales 1 over each feature's deviation, or 0 for a constant
 * @param penalties of each feature
 */
@SuppressWarnings("ArrayRecordComponent")
public record LogisticObjective(
    InstanceSet<?> set,
    Moments moments,
    int sets,
    boolean hasIntercepts,
    double[] scales,
    double[] penalties)
    implements Differentiable {
  /** The same model over the features as they are. */
  public LogisticLoss unscaled(double[] solution) {
    double[] coefficients = new double[sets * set.width];
    double[] intercepts = new double[sets];
    Arrays.setAll(coefficients, at -> solution[at] * scales[at % set.width]);
    for (int one = 0; hasIntercepts && one < sets; one++) {
      intercepts[one] = solution[coefficients.length + one];
      for (int feature = 0; feature < set.width; feature++) {
        intercepts[one] -= coefficients[one * set.width + feature] * moments.mean(feature);
      }
    }
    return new LogisticLoss(coefficients, intercepts);
  }

  @Override
  public double valueAt(double[] solution, double[] gradient) {
    double[] sums = sum(unscaled(solution));
    int coefficients = sets * set.width;
    double loss = sums[sums.length - 1] / moments.weight();
    Arrays.setAll(gradient, at -> sums[at] / moments.weight());
    for (int at = 0; at < coefficients; at++) {
      int feature = at % set.width;
      double centring =
          hasIntercepts ? gradient[coefficients + at / set.width] * moments.mean(feature) : 0;
      gradient[at] =
          (gradient[at] - centring) * scales[feature] + penalties[feature] * solution[at];
      loss += penalties[feature] * solution[at] * solution[at] / 2;
    }
    return loss;
  }

  private double[] sum(LogisticLoss model) {
    try (Shared<LogisticLoss> shared = Shared.of(set.context(), model)) {
      return set.sum(
          sets * (set.width + 1) + 1,
          (piles, scope) -> {
            LogisticLoss loss = shared.get();
            double[] sums = loss.newSums();
            piles.forEach(pile -> loss.add(pile, sums));
            return sums;
          });
    }
  }
}
