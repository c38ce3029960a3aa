package dev.bellows.learn.trees.loss;

import dev.bellows.learn.data.Targets;
import dev.bellows.learn.team.ExactSum;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.Link;
import java.util.List;
import java.util.stream.IntStream;

/** Some rows' targets, raw scores and predictions. The last two hold each output's rows in turn. */
public final class Scores {
  public final Targets targets;
  public final float[] raw;
  final float[] predictions;
  final List<int[]> groups;

  /** Whether any label is neither 0 nor 1. */
  final boolean hasFractions;

  final int rows;
  final int outputs;
  private final Link link;
  private double totalWeight = Double.NaN;

  public Scores(Forest start, Targets targets) {
    this.targets = targets;
    rows = targets.rows();
    hasFractions =
        IntStream.range(0, rows)
            .anyMatch(row -> targets.labels()[row] * (1 - targets.labels()[row]) != 0);
    groups = Ranking.groupsOf(targets);
    outputs = start.goal().outputs();
    link = start.goal().objective().link;
    raw = start.startingScores(rows, targets.margins());
    predictions = link == Link.IDENTITY ? raw : new float[raw.length];
  }

  /** Brings the predictions up to the raw scores. */
  public void predict() {
    if (link != Link.IDENTITY) {
      link.predict(raw, predictions, rows, outputs);
    }
  }

  /** All members call it together. */
  double totalWeight(Team team) {
    if (Double.isNaN(totalWeight)) {
      ExactSum sum = new ExactSum();
      for (int row = 0; row < rows; row++) {
        sum.add(targets.weight(row));
      }
      totalWeight = sum.total(team);
    }
    return totalWeight;
  }

  double[] ofRow(float[] values, int row, double[] result) {
    for (int output = 0; output < outputs; output++) {
      result[output] = values[output * rows + row];
    }
    return result;
  }
}
