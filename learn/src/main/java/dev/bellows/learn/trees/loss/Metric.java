package dev.bellows.learn.trees.loss;
import java.util.List;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.team.ExactSum;
import dev.bellows.learn.data.Exponentials;
import java.util.regex.Matcher;
import dev.bellows.learn.team.Team;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import dev.bellows.learn.trees.model.Goal;
import java.util.function.ToDoubleFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.OptionalDouble;
import org.apache.commons.math3.special.Gamma;
import dev.bellows.learn.trees.model.Link;

/** A measure of all the team's rows together, which is the same however they are divided. */
public record Metric(String name, boolean isLargerBetter, Measure measure) {
  private static final Pattern NAME = Pattern.compile("([a-z-]*[a-z])(?:@(\\d+(?:\\.\\d+)?))?(-?)");
  private static final double LEAST = 1e-16;

  /** All members call it together. */
  public interface Measure {
    double of(Team team, Scores scores);
  }

  private interface OfRow {
    double of(Scores scores, int row);
  }

  public static Metric of(CustomMetric custom) {
    return new Metric(custom.name(), custom.isLargerBetter(), (team, scores) -> {
      double[] buffer = new double[scores.outputs];
      return mean(team, scores, (all, row) -> custom.of(all.ofRow(all.predictions, row, buffer), all.targets.labels()[row]));
    });
  }

  /** By XGBoost's name, which may end in {@code @} and a number. */
  public static Metric named(String name, Goal goal) {
    Matcher parts = NAME.matcher(name);
    String kind = parts.matches() ? parts.group(1) : "";
    OptionalDouble number = kind.isEmpty() || parts.group(2) == null ? OptionalDouble.empty() : OptionalDouble.of(Double.parseDouble(parts.group(2)));
    boolean ranks = goal.objective().ranks();
    if (ranks && List.of("ndcg", "map", "pre").contains(kind)) {
      int top = (int) Math.max(1, number.orElse(Integer.MAX_VALUE));
      return new Metric(name, true, ofGroups(RankingMetrics.named(kind, top, parts.group(3).isEmpty() ? 1 : 0, goal)));
    } else if (!ranks && (name.equals("auc") || name.equals("aucpr"))) {
      return new Metric(name, true, (team, scores) -> Curves.area(team, scores, name.equals("aucpr")));
    }
    OfRow ofRow = goal.objective().link == Link.SOFTMAX ? ofClasses(name) : ofValue(kind, number, goal);
    if (ofRow == null) {
      throw new BadInputException("The evalMetric '" + name + "' is not supported for the objective " + goal.objective() + ".");
    }
    boolean rooted = kind.startsWith("rms");
    return new Metric(name, false, (team, scores) -> rooted ? Math.sqrt(mean(team, scores, ofRow)) : mean(team, scores, ofRow));
  }

  private static @Nullable OfRow ofClasses(String name) {
    return switch (name) {
      case "mlogloss" -> (scores, row) -> -log(scores.predictions[(int) scores.targets.labels()[row] * scores.rows + row]);
      case "merror" -> (scores, row) -> likeliest(scores, row) == scores.targets.labels()[row] ? 0 : 1;
      default -> null;
    };
  }

  private static @Nullable OfRow ofValue(String kind, OptionalDouble number, Goal goal) {
    double index = number.orElse(goal.tweediePower());
    DoubleBinaryOperator loss =
        switch (kind) {
          case "rmse" -> (value, label) -> (value - label) * (value - label);
          case "rmsle" -> (value, label) -> Loss.logError(value, label) * Loss.logError(value, label);
          case "mae" -> (value, label) -> Math.abs(value - label);
          case "mape" -> (value, label) -> Math.abs((value - label) / label);
          case "mphe" -> (value, label) -> goal.huberSlope() * goal.huberSlope() * (Loss.huberScale(goal, value - label) - 1);
          case "quantile" -> (value, label) -> (label - value) * (goal.quantileAlpha() - (label < value ? 1 : 0));
          case "logloss" -> Metric::logLoss;
          case "error" -> (value, label) -> value > number.orElse(0.5) ? 1 - label : label;
          case "poisson-nloglik" -> (value, label) -> Gamma.logGamma(label + 1) + value - label * log(value);
          case "gamma-nloglik" -> (value, label) -> label / value + log(value);
          case "gamma-deviance" -> (value, label) -> 2 * (log(value / label) + label / value - 1);
          case "tweedie-nloglik" -> (value, label) -> Loss.power(value, 1 - index) * (value / (2 - index) - label / (1 - index));
          default -> null;
        };
    return loss == null ? null : (scores, row) -> loss.applyAsDouble(scores.predictions[row], scores.targets.labels()[row]);
  }

  private static double logLoss(double chance, double label) {
    return label * (1 - label) == 0 ? -log(Math.abs(1 - label - chance)) : -label * log(chance) - (1 - label) * log(1 - chance);
  }

  private static double log(double value) {
    return Exponentials.log(value < LEAST ? LEAST : value);
  }

  private static int likeliest(Scores scores, int row) {
    int best = 0;
    for (int output = 1; output < scores.outputs; output++) {
      best = scores.predictions[output * scores.rows + row] > scores.predictions[best * scores.rows + row] ? output : best;
    }
    return best;
  }

  private static double mean(Team team, Scores scores, OfRow ofRow) {
    ExactSum values = new ExactSum();
    for (int row = 0; row < scores.rows; row++) {
      values.add((float) (scores.targets.weight(row) * ofRow.of(scores, row)));
    }
    return values.total(team) / scores.totalWeight(team);
  }

  private static Measure ofGroups(ToDoubleFunction<Ranking> ofGroup) {
    return (team, scores) -> {
      ExactSum values = new ExactSum();
      ExactSum weights = new ExactSum();
      Ranking.forEach(scores, group -> {
        values.add((float) (group.weight * ofGroup.applyAsDouble(group)));
        weights.add(group.weight);
      });
      return values.total(team) / weights.total(team);
    };
  }
}
