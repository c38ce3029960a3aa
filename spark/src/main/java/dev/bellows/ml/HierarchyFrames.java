package dev.bellows.ml;

import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.hdbscan.CondensedTree;
import dev.bellows.learn.hdbscan.Dendrogram;
import dev.bellows.learn.hdbscan.Density;
import dev.bellows.learn.hdbscan.Edges;
import dev.bellows.learn.hdbscan.Labelling;
import dev.bellows.spark.interop.Shared;
import java.io.Serializable;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A fitted HDBSCAN's trees as DataFrames, whose rows the tasks make. */
record HierarchyFrames(SparkSession spark, Density density) {
  private interface RowMaker extends Serializable {
    Row at(int index);
  }

  Dataset<Row> points(Labelling labelling) {
    Density fitted = density;
    int[] labels = labelling.labels();
    StructType schema =
        new StructType()
            .add("id", "int")
            .add("features", SQLDataTypes.VectorType())
            .add("rows", "int")
            .add("coreDistance", "double")
            .add("label", "int");
    return frame(
        schema,
        labels.length,
        point ->
            RowFactory.create(
                point,
                Vectors.dense(fitted.index().points.range(point, point + 1).values()),
                fitted.counts()[point],
                fitted.coreDistance(point),
                labels[point]));
  }

  Dataset<Row> spanningTree() {
    Edges tree = density.tree();
    Distance distance = density.index().distance;
    return frame(
        StructType.fromDDL("`from` int, `to` int, distance double"),
        tree.count(),
        edge ->
            RowFactory.create(
                tree.froms()[edge], tree.tos()[edge], distance.ofCost(tree.weights()[edge])));
  }

  Dataset<Row> singleLinkage() {
    Dendrogram tree = Dendrogram.of(density);
    int points = density.counts().length;
    double[] distances = IntStream.range(0, points - 1).mapToDouble(density::distanceOf).toArray();
    return frame(
        StructType.fromDDL("id int, `left` int, `right` int, distance double, size int"),
        points - 1,
        edge ->
            RowFactory.create(
                points + edge,
                tree.lefts()[edge],
                tree.rights()[edge],
                distances[edge],
                tree.sizes()[points + edge]));
  }

  Dataset<Row> condensed(CondensedTree tree) {
    int[] counts = density.counts();
    int points = counts.length;
    return frame(
        StructType.fromDDL("parent int, child int, lambda double, size int"),
        points + tree.clusters.size() - 1,
        index -> {
          if (index < points) {
            return RowFactory.create(
                points + tree.homes[index], index, tree.exits[index], counts[index]);
          }
          CondensedTree.Cluster cluster = tree.clusters.get(index - points + 1);
          return RowFactory.create(points + cluster.parent, index + 1, cluster.birth, cluster.size);
        });
  }

  private Dataset<Row> frame(StructType schema, int rows, RowMaker maker) {
    Shared<RowMaker> shared = Shared.of(spark.sparkContext(), maker);
    return spark.createDataFrame(
        spark.range(rows).javaRDD().map(index -> shared.get().at(index.intValue())), schema);
  }
}
