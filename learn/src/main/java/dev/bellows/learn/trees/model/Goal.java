package dev.bellows.learn.trees.model;

import java.io.Serializable;

/** An objective, and the numbers that shape it. */
public record Goal(
    Objective objective,
    int outputs,
    double scalePosWeight,
    double huberSlope,
    double quantileAlpha,
    double tweediePower,
    double poissonStep,
    int rankedPairs,
    boolean exponentialGain)
    implements Serializable {
  public static final double POISSON_STEP = 0.7;
  public static final int RANKED_PAIRS = 32;

  public static Goal of(Objective objective, int outputs) {
    return new Goal(objective, outputs, 1, 1, 0.5, 1.5, POISSON_STEP, RANKED_PAIRS, true);
  }
}
