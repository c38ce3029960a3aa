package dev.bellows.learn.trees.loss;

import dev.bellows.learn.trees.model.Goal;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Measures of the top of one group's ranking. A row is relevant if its label is above zero. */
final class RankingMetrics {
  private RankingMetrics() {}

  /** {@code vacuous} is the measure of a group with no relevant row. */
  static ToDoubleFunction<Ranking> named(String kind, int top, double vacuous, Goal goal) {
    return switch (kind) {
      case "ndcg" -> group -> discountedGain(group.gains(goal.exponentialGain()), top, vacuous);
      case "map" -> group -> averagePrecision(group, top, vacuous);
      default -> group -> (double) relevant(group, top) / Math.min(top, group.rows.length);
    };
  }

  private static double discountedGain(double[] gains, int top, double vacuous) {
    double sum = 0;
    for (int place = 0; place < Math.min(top, gains.length); place++) {
      sum += gains[place] * Ranking.discount(place);
    }
    double ideal = Ranking.ideal(gains, top);
    return ideal > 0 ? sum / ideal : vacuous;
  }

  private static double averagePrecision(Ranking group, int top, double vacuous) {
    double sum = 0;
    for (int place = 0, hits = 0; place < Math.min(top, group.rows.length); place++) {
      sum += group.label(place) > 0 ? ++hits / (place + 1.0) : 0;
    }
    long all = relevant(group, group.rows.length);
    return all > 0 ? sum / Math.min(all, top) : vacuous;
  }

  private static long relevant(Ranking group, int top) {
    return IntStream.range(0, Math.min(top, group.rows.length))
        .filter(place -> group.label(place) > 0)
        .count();
  }
}
