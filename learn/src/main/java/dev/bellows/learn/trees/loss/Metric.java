package dev.bellows.learn.trees.loss;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Exponentials;
import dev.bellows.learn.data.Stretch;
import dev.bellows.learn.team.ExactSum;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.model.Goal;
import dev.bellows.learn.trees.model.Link;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.math3.special.Gamma;
import org.jspecify.annotations.Nullable;

/** A measure of all the team's rows together, which is the same however they are divided. */
public record Metric(String name, boolean isLargerBetter, Measure measure) {
  private static final Pattern NAME = Pattern.compile("([a-z-]*[a-z])(?:@(\\d+(?:\\.\\d+)?))?(-?)");
  private static final double LEAST = 1e-16;

  /** All members call it together. */
  public interface Measure {
    double of(Team team, Scores scores);
  }

  /** Sets the losses of the rows from one on. The usual metrics have loops of their own. */
  private interface OfRows {
    void fill(Scores scores, int first, int count, Stretch losses);
  }

  private interface OfRow {
    double of(Scores scores, int row);
  }

  public static Metric of(CustomMetric custom) {
    return new Metric(
        custom.name(),
        custom.isLargerBetter(),
        (team, scores) -> {
          double[] buffer = new double[scores.outputs];
          return mean(
              team,
              scores,
              each(
                  (all, row) ->
                      custom.of(
                          all.ofRow(all.predictions, row, buffer), all.targets.labels()[row])));
        });
  }

  /** By XGBoost's name, which may end in {@code @} and a number. */
  public static Metric named(String name, Goal goal) {
    Matcher parts = NAME.matcher(name);
    String kind = parts.matches() ? parts.group(1) : "";
    OptionalDouble number =
        kind.isEmpty() || parts.group(2) == null
            ? OptionalDouble.empty()
            : OptionalDouble.of(Double.parseDouble(parts.group(2)));
    boolean ranks = goal.objective().ranks();
    if (ranks && List.of("ndcg", "map", "pre").contains(kind)) {
      int top = (int) Math.max(1, number.orElse(Integer.MAX_VALUE));
      return new Metric(
          name,
          true,
          ofGroups(RankingMetrics.named(kind, top, parts.group(3).isEmpty() ? 1 : 0, goal)));
    } else if (!ranks && (name.equals("auc") || name.equals("aucpr"))) {
      return new Metric(
          name, true, (team, scores) -> Curves.area(team, scores, name.equals("aucpr")));
    }
    OfRows ofRow =
        goal.objective().link == Link.SOFTMAX ? ofClasses(name) : ofValue(kind, number, goal);
    if (ofRow == null) {
      throw new BadInputException(
          "The evalMetric '"
              + name
              + "' is not supported for the objective "
              + goal.objective()
              + ".");
    }
    boolean rooted = kind.startsWith("rms");
    return new Metric(
        name,
        false,
        (team, scores) ->
            rooted ? Math.sqrt(mean(team, scores, ofRow)) : mean(team, scores, ofRow));
  }

  private static @Nullable OfRows ofClasses(String name) {
    return switch (name) {
      case "mlogloss" -> Metric::classLosses;
      case "merror" ->
          each((scores, row) -> likeliest(scores, row) == scores.targets.labels()[row] ? 0 : 1);
      default -> null;
    };
  }

  private static @Nullable OfRows ofValue(String kind, OptionalDouble number, Goal goal) {
    if (kind.equals("rmse") || kind.equals("logloss")) {
      return kind.equals("rmse") ? Metric::squaredErrors : Metric::logLosses;
    }
    double index = number.orElse(goal.tweediePower());
    DoubleBinaryOperator loss =
        switch (kind) {
          case "rmsle" ->
              (value, label) -> Loss.logError(value, label) * Loss.logError(value, label);
          case "mae" -> (value, label) -> Math.abs(value - label);
          case "mape" -> (value, label) -> Math.abs((value - label) / label);
          case "mphe" ->
              (value, label) ->
                  goal.huberSlope()
                      * goal.huberSlope()
                      * (Loss.huberScale(goal, value - label) - 1);
          case "quantile" ->
              (value, label) -> (label - value) * (goal.quantileAlpha() - (label < value ? 1 : 0));

          case "error" -> (value, label) -> value > number.orElse(0.5) ? 1 - label : label;
          case "poisson-nloglik" ->
              (value, label) -> Gamma.logGamma(label + 1) + value - label * log(value);
          case "gamma-nloglik" -> (value, label) -> label / value + log(value);
          case "gamma-deviance" -> (value, label) -> 2 * (log(value / label) + label / value - 1);
          case "tweedie-nloglik" ->
              (value, label) ->
                  Loss.power(value, 1 - index) * (value / (2 - index) - label / (1 - index));
          default -> null;
        };
    return loss == null
        ? null
        : each(
            (scores, row) ->
                loss.applyAsDouble(scores.predictions[row], scores.targets.labels()[row]));
  }

  private static OfRows each(OfRow ofRow) {
    return (scores, first, count, losses) -> {
      for (int i = 0; i < count; i++) {
        losses.values[i] = (float) ofRow.of(scores, first + i);
      }
    };
  }

  private static void squaredErrors(Scores scores, int first, int count, Stretch losses) {
    float[] labels = scores.targets.labels();
    for (int i = 0; i < count; i++) {
      float error = scores.predictions[first + i] - labels[first + i];
      losses.values[i] = error * error;
    }
  }

  private static void logLosses(Scores scores, int first, int count, Stretch losses) {
    float[] labels = scores.targets.labels();
    for (int i = 0; i < count; i++) {
      losses.values[i] = Math.abs(1 - labels[first + i] - scores.predictions[first + i]);
    }
    surprises(losses, count);
    for (int i = 0; scores.hasFractions && i < count; i++) {
      double chance = scores.predictions[first + i];
      double label = labels[first + i];
      if (label * (1 - label) != 0) {
        losses.values[i] = (float) (-label * log(chance) - (1 - label) * log(1 - chance));
      }
    }
  }

  private static void classLosses(Scores scores, int first, int count, Stretch losses) {
    for (int i = 0; i < count; i++) {
      losses.values[i] =
          scores.predictions[(int) (scores.targets.labels()[first + i] * scores.rows + first + i)];
    }
    surprises(losses, count);
  }

  private static void surprises(Stretch chances, int count) {
    chances.log(count, (float) LEAST);
    for (int i = 0; i < count; i++) {
      chances.values[i] = -chances.values[i];
    }
  }

  private static double log(double value) {
    return Exponentials.log(value < LEAST ? LEAST : value);
  }

  private static int likeliest(Scores scores, int row) {
    int best = 0;
    for (int output = 1; output < scores.outputs; output++) {
      best =
          scores.predictions[output * scores.rows + row]
                  > scores.predictions[best * scores.rows + row]
              ? output
              : best;
    }
    return best;
  }

  private static double mean(Team team, Scores scores, OfRows ofRows) {
    ExactSum sum = new ExactSum();
    Stretch losses = new Stretch(scores.rows);
    float[] weights = scores.targets.weights();
    for (int first = 0; first < scores.rows; first += Stretch.SIZE) {
      int count = Math.min(Stretch.SIZE, scores.rows - first);
      ofRows.fill(scores, first, count, losses);
      for (int i = 0; weights.length > 0 && i < count; i++) {
        losses.values[i] *= weights[first + i];
      }
      sum.add(losses.values, count);
    }
    return sum.total(team) / scores.totalWeight(team);
  }

  private static Measure ofGroups(ToDoubleFunction<Ranking> ofGroup) {
    return (team, scores) -> {
      ExactSum values = new ExactSum();
      ExactSum weights = new ExactSum();
      Ranking.forEach(
          scores,
          group -> {
            values.add((float) (group.weight * ofGroup.applyAsDouble(group)));
            weights.add(group.weight);
          });
      return values.total(team) / weights.total(team);
    };
  }
}
