package dev.bellows.ml;

import dev.bellows.spark.harness.SharedSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/**
 * Seeded normal blobs, whose centres are this far apart. Has {@code id}, {@code blob} and {@code
 * features}.
 */
final class Blobs {
  private Blobs() {}

  static Dataset<Row> of(int rows, int width, int blobs, double apart, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Row> all = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      int blob = row % blobs;
      all.add(
          RowFactory.create(
              row,
              blob,
              Vectors.dense(
                  IntStream.range(0, width)
                      .mapToDouble(i -> random.nextGaussian() + apart * ((blob >> i) & 1))
                      .toArray())));
    }
    return SharedSpark.get()
        .createDataFrame(
            all,
            new StructType()
                .add("id", "int")
                .add("blob", "int")
                .add("features", SQLDataTypes.VectorType()));
  }
}
