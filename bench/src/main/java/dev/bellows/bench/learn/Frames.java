package dev.bellows.bench.learn;

import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.functions;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Matrices as DataFrames of {@code features} and {@code label}. */
final class Frames {
  private static final StructType SCHEMA =
      new StructType()
          .add("features", SQLDataTypes.VectorType(), false)
          .add("label", DataTypes.DoubleType, false);

  private Frames() {}

  /** In the file's order, and cached. */
  static Dataset<Row> cached(SparkSession spark, String file, int partitions) {
    JavaRDD<Row> rows =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(IntStream.range(0, partitions).boxed().toList(), partitions)
            .flatMap(
                part -> {
                  Matrix all = Matrix.read(Path.of(file));
                  return LongStream.range(
                          (long) all.rows() * part / partitions,
                          all.rows() * (part + 1L) / partitions)
                      .mapToObj(
                          row ->
                              RowFactory.create(
                                  all.vector((int) row), (double) all.labels()[(int) row]))
                      .iterator();
                });
    Dataset<Row> frame = spark.createDataFrame(rows, SCHEMA).cache();
    frame.count();
    return frame;
  }

  /** The two features as {@code user} and {@code item}, cached in place of the vectors. */
  static Dataset<Row> ratingsOf(Dataset<Row> vectors) {
    Dataset<Row> frame =
        vectors
            .withColumn("ids", functions.vector_to_array(vectors.col("features"), "float64"))
            .selectExpr("int(ids[0]) user", "int(ids[1]) item", "label")
            .cache();
    frame.count();
    vectors.unpersist();
    return frame;
  }
}
