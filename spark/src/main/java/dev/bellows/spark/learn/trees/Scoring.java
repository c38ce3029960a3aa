package dev.bellows.spark.learn.trees;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.trees.TreeCheck;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.Link;
import dev.bellows.learn.trees.score.Contributions;
import dev.bellows.learn.trees.score.Scorer;
import dev.bellows.spark.learn.call.ColumnCall;
import dev.bellows.spark.learn.call.NumberLists;
import dev.bellows.spark.learn.input.FeatureColumns;
import dev.bellows.spark.learn.input.FeatureReader;
import dev.bellows.spark.learn.input.Margins;
import java.util.Arrays;
import java.util.Locale;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A forest's outputs for the features, and the margin if there is one. Null features give null. */
public record Scoring(
    SharedForest shared,
    Output output,
    FeatureColumns features,
    @Nullable Margins margins,
    boolean onCpu)
    implements ColumnCall {
  /** What is given for each row. */
  public enum Output {
    /** A vector of each class's score. Of two classes, the first has the second's negated. */
    SCORES,
    PREDICTION,
    LEAVES,
    CONTRIBUTIONS;

    public DataType dataType() {
      return switch (this) {
        case SCORES -> SQLDataTypes.VectorType();
        case PREDICTION -> DataTypes.DoubleType;
        case LEAVES, CONTRIBUTIONS -> DataTypes.createArrayType(DataTypes.FloatType, false);
      };
    }
  }

  private interface Writer {
    Column write(Features read, float[] starting, boolean @Nullable [] nulls);
  }

  @Override
  public String name() {
    return "boosted_trees_" + output.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public DataType dataType() {
    return output.dataType();
  }

  @Override
  public Instance start(boolean batched) {
    SharedForest.Loaded loaded = shared.loaded().get();
    Forest forest = loaded.forest;
    Offloader offloader = batched ? shared.devices().onCpu(onCpu).open() : Offloader.NONE;
    Scorer scorer = new Scorer(loaded.packed(), offloader, TreeCheck::trusts);
    Writer writer =
        switch (output) {
          case SCORES -> scores(scorer, forest.goal().outputs());
          case PREDICTION -> predictions(scorer, forest.goal().objective().link);
          case LEAVES -> leaves(scorer, forest.trees().size());
          case CONTRIBUTIONS -> contributions(forest);
        };
    FeatureReader reader = new FeatureReader(features);
    Margins given = margins;
    return (arguments, rows) -> {
      float[] own =
          given == null
              ? new float[0]
              : given.read(
                  given.open(arguments[arguments.length - 1], rows),
                  0,
                  rows,
                  forest.goal().outputs());
      return writer.write(
          reader.at(arguments, rows).read(0, rows, forest.schema().width()),
          forest.startingScores(rows, own),
          features.nullsOf(arguments));
    };
  }

  private static Writer scores(Scorer scorer, int outputs) {
    int classes = Math.max(2, outputs);
    NumberLists result = NumberLists.vectors(classes);
    return (read, starting, nulls) -> {
      result.reserve(read.rows());
      float[] scores = scorer.score(read, starting);
      for (int row = 0; row < read.rows(); row++) {
        for (int i = 0; i < classes; i++) {
          result.set(row, i, Classes.score(scores, row, read.rows(), i));
        }
      }
      return result.column(read.rows(), nulls);
    };
  }

  private static Writer predictions(Scorer scorer, Link link) {
    return (read, starting, nulls) -> {
      float[] values = scorer.score(read, starting);
      link.predict(values, values, read.rows(), 1);
      long[] words = new long[values.length];
      Arrays.setAll(
          words, row -> nulls != null && nulls[row] ? 0 : Double.doubleToRawLongBits(values[row]));
      return Column.ofNumbers(Type.FLOAT64, words, nulls);
    };
  }

  private static Writer leaves(Scorer scorer, int trees) {
    NumberLists result = NumberLists.floatArrays(trees);
    return (read, starting, nulls) -> {
      result.reserve(read.rows());
      int[] leaves = scorer.leaves(read);
      for (int i = 0; i < leaves.length; i++) {
        result.set(i / trees, i % trees, leaves[i]);
      }
      return result.column(read.rows(), nulls);
    };
  }

  private static Writer contributions(Forest forest) {
    Contributions contributions = new Contributions(forest);
    NumberLists result =
        NumberLists.floatArrays(
            Math.multiplyExact(forest.goal().outputs(), forest.schema().width() + 1));
    return (read, starting, nulls) -> {
      result.reserve(read.rows());
      for (int row = 0; row < read.rows(); row++) {
        double[] values = contributions.of(read, row, starting);
        for (int i = 0; i < values.length; i++) {
          result.set(row, i, values[i]);
        }
      }
      return result.column(read.rows(), nulls);
    };
  }
}
