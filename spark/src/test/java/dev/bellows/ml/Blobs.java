package dev.bellows.ml;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.Row;
import org.apache.spark.ml.linalg.SQLDataTypes;
import java.util.SplittableRandom;
import org.apache.spark.sql.Dataset;
import java.util.stream.IntStream;
import java.util.ArrayList;
import dev.bellows.spark.harness.SharedSpark;
import org.apache.spark.sql.RowFactory;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import dev.bellows.learn.neighbors.Index;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import java.nio.file.Path;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;

/** Seeded normal blobs, whose centres are this far apart. Has {@code id}, {@code blob} and {@code features}. */
final class Blobs {
  private Blobs() {}

  static Dataset<Row> of(int rows, int width, int blobs, double apart, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Row> all = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      int blob = row % blobs;
      all.add(RowFactory.create(row, blob, Vectors.dense(IntStream.range(0, width).mapToDouble(i -> random.nextGaussian() + apart * ((blob >> i) & 1)).toArray())));
    }
    return SharedSpark.get().createDataFrame(all, new StructType().add("id", "int").add("blob", "int").add("features", SQLDataTypes.VectorType()));
  }
}
