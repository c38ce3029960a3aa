package dev.bellows.learn.trees.model;

import dev.bellows.learn.data.BadInputException;
import java.io.Serializable;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A trained model.
 *
 * @param baseScores one for each output, in the form that XGBoost stores
 * @param rounds each round's trees, and what was measured after it
 */
public record Forest(Goal goal, Schema schema, List<Float> baseScores, List<Round> rounds)
    implements Serializable {
  /** Names and types are absent, or one for each feature. The type {@code c} is categorical. */
  public record Schema(int width, List<String> names, List<String> types) implements Serializable {
    public boolean isCategorical(int feature) {
      return !types.isEmpty() && types.get(feature).equals("c");
    }

    public String nameOf(int feature) {
      return names.isEmpty() ? "f" + feature : names.get(feature);
    }
  }

  /** Metrics are by names such as {@code train-auc}. */
  public record Round(List<Tree> trees, Map<String, Double> metrics) implements Serializable {}

  public Forest with(List<Round> others) {
    return new Forest(goal, schema, baseScores, List.copyOf(others));
  }

  public List<Tree> trees() {
    return rounds.stream().flatMap(round -> round.trees.stream()).toList();
  }

  /**
   * The scores before any tree. Margins, row after row, take the base scores' place unless empty.
   */
  public float[] startingScores(int rows, float[] margins) {
    int outputs = goal.outputs();
    float[] scores = new float[Math.multiplyExact(rows, outputs)];
    for (int output = 0; output < outputs; output++) {
      float base = goal.objective().baseLink().scoreOf(baseScores.get(output));
      for (int row = 0; row < rows; row++) {
        scores[output * rows + row] = margins.length == 0 ? base : margins[row * outputs + output];
      }
    }
    return scores;
  }

  /** Of each feature that is split on, by one of XGBoost's measures. */
  public Map<Integer, Double> importances(String measure) {
    if (!List.of("weight", "gain", "cover", "total_gain", "total_cover").contains(measure)) {
      throw new BadInputException(
          "The importance '"
              + measure
              + "' is not weight, gain, cover, total_gain or total_cover.");
    }
    Map<Integer, DoubleSummaryStatistics> splits = new TreeMap<>();
    for (Tree tree : trees()) {
      for (int node = 0; node < tree.nodes(); node++) {
        if (!tree.isLeaf(node)) {
          splits
              .computeIfAbsent(tree.features()[node], feature -> new DoubleSummaryStatistics())
              .accept(measure.endsWith("gain") ? tree.gains()[node] : tree.covers()[node]);
        }
      }
    }
    Map<Integer, Double> result = new TreeMap<>();
    splits.forEach(
        (feature, all) ->
            result.put(
                feature,
                measure.equals("weight")
                    ? all.getCount()
                    : measure.startsWith("total") ? all.getSum() : all.getAverage()));
    return result;
  }
}
