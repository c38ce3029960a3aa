package dev.bellows.ml;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.learn.transform.MllibFunctions;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.functions;
import org.apache.spark.ml.recommendation.ALSModel;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Models that stock MLlib fitted give the same rows, to the bit, and the same errors. */
@UsesSharedSpark
class MllibTransformTest {
  private Dataset<Row> rows;

  @BeforeEach
  void cacheRows() {
    rows =
        BesideMllibTest.rows(3)
            .withColumn("mixed", expr("if(id % 3 = 0, sparse, features)"))
            .withColumn("doubles", functions.vector_to_array(col("features"), "float64"))
            .withColumn("floats", functions.vector_to_array(col("sparse"), "float32"))
            .cache();
  }

  @AfterEach
  void uncacheRows() {
    rows.unpersist();
  }

  @ParameterizedTest
  @CsvSource({"mixed, euclidean", "mixed, cosine", "doubles, euclidean", "floats, euclidean"})
  void kMeans(String column, String distance) {
    assertSame(
        new org.apache.spark.ml.clustering.KMeans()
            .setK(9)
            .setMaxIter(1)
            .setDistanceMeasure(distance)
            .setFeaturesCol(column)
            .fit(rows));
  }

  @Test
  void linearModelsAndPca() {
    var logistic =
        new org.apache.spark.ml.classification.LogisticRegression()
            .setMaxIter(2)
            .setFeaturesCol("mixed");
    assertSame(logistic.fit(rows).setThresholds(new double[] {0.2, 0.3, 0.5}));
    assertSame(logistic.fit(rows.where("label < 2")).setRawPredictionCol("").setProbabilityCol(""));
    assertSame(
        new org.apache.spark.ml.regression.LinearRegression()
            .setRegParam(0.1)
            .setFeaturesCol("mixed")
            .fit(rows));
    Transformer pca =
        new org.apache.spark.ml.feature.PCA()
            .setK(3)
            .setInputCol("mixed")
            .setOutputCol("projected")
            .fit(rows);
    assertSame(pca);
    for (Column odd :
        List.of(expr("null"), functions.array_to_vector(expr("slice(doubles, 1, 3)")))) {
      assertSameError(
          () ->
              pca.transform(
                  rows.withColumn(
                      "mixed",
                      org.apache
                          .spark
                          .sql
                          .functions
                          .when(expr("id = 5"), odd)
                          .otherwise(col("mixed")))));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"weight label", "weight label id weight", "label mixed weight sparse"})
  void assemblerChoosesTheSameForm(String columns) {
    assertSame(assembler("error").setInputCols(columns.split(" ")));
  }

  @Test
  void assemblerMeetsInvalidValues() {
    Dataset<Row> odd =
        rows.withColumn(
            "weight",
            expr(
                "CASE id % 5 WHEN 0 THEN double('nan') WHEN 1 THEN null WHEN 2 THEN -0.0d ELSE weight END"));
    for (String handling : List.of("keep", "skip")) {
      Outcome.compare(() -> assembler(handling).transform(odd));
    }
    assertSameError(() -> assembler("error").transform(odd));
    assertSameError(() -> assembler("error").transform(odd).where("id % 5 = 3"));
  }

  @Test
  void alsPredictsAndRecommends() {
    Dataset<Row> ratings = rows.selectExpr("id % 61 user", "id % 53 item", "label + weight rating");
    ALSModel model =
        new org.apache.spark.ml.recommendation.ALS()
            .setMaxIter(1)
            .setNumBlocks(2)
            .setBlockSize(20)
            .fit(ratings.where("user > 2"));
    Outcome.compare(() -> model.transform(ratings));
    assertTwinsLeaveNoRow(model.transform(ratings));
    for (Supplier<Dataset<Row>> lists :
        List.<Supplier<Dataset<Row>>>of(
            () -> model.recommendForAllUsers(3),
            () -> model.recommendForItemSubset(ratings.where("item < 9"), 100))) {
      Supplier<List<Row>> flat =
          () ->
              lists
                  .get()
                  .toDF("id", "list")
                  .selectExpr("id", "inline(list)")
                  .toDF("id", "partner", "rating")
                  .orderBy("id", "partner")
                  .collectAsList();
      List<Row> stock = SharedSpark.with(SharedSpark.STOCK, flat);
      assertThat(stock).hasSizeGreaterThan(100);
      assertThat(flat.get())
          .zipSatisfy(
              stock,
              (ours, theirs) -> {
                assertThat(List.of(ours.get(0), ours.get(1)))
                    .isEqualTo(List.of(theirs.get(0), theirs.get(1)));
                assertThat(ours.getFloat(2)).isCloseTo(theirs.getFloat(2), within(1e-5f));
              });
      assertThat(FinalPlan.ofAction(() -> lists.get().collectAsList()).root().toString())
          .contains("BellowsRecommend");
    }
  }

  private static VectorAssembler assembler(String handling) {
    return new VectorAssembler()
        .setInputCols(new String[] {"weight", "label"})
        .setOutputCol("assembled")
        .setHandleInvalid(handling);
  }

  private void assertSame(Transformer model) {
    Outcome.compare(() -> model.transform(rows)).assertHas("BellowsProject");
    assertTwinsLeaveNoRow(model.transform(rows));
  }

  private static void assertSameError(Supplier<Dataset<?>> query) {
    Outcome.of(query, Map.of())
        .assertSameError(Outcome.of(query, SharedSpark.STOCK), "FAILED_EXECUTE_UDF");
  }

  /** Spark would give the same results for rows that were left to it. */
  private static void assertTwinsLeaveNoRow(Dataset<Row> result) {
    int twins = 0;
    for (Project project : Trees.collect(result.queryExecution().analyzed(), Project.class)) {
      for (Expression column : Trees.expressions(project.projectList())) {
        for (ScalaUDF udf : Trees.collect(column, ScalaUDF.class)) {
          assertThat(Formulas.of(udf, Scala.list(project.child().output())).term()).isNotNull();
          assertLeavesNoRow(MllibFunctions.twinOf(udf).orElseThrow(), project.child());
          twins++;
        }
      }
    }
    assertThat(twins).isPositive();
  }

  private static void assertLeavesNoRow(MllibFunctions.Twin twin, LogicalPlan input) {
    var session = (org.apache.spark.sql.classic.SparkSession) SharedSpark.get();
    Column[] operands =
        twin.operands().stream().map(ExpressionUtils::column).toArray(Column[]::new);
    InternalRow[] all =
        org.apache.spark.sql.classic.Dataset.ofRows(session, input)
            .select(operands)
            .queryExecution()
            .executedPlan()
            .executeCollect();
    List<DataType> types = twin.operands().stream().map(Expression::dataType).toList();
    BatchBuilder batch = new BatchBuilder(Layout.typesOf(types));
    for (InternalRow row : all) {
      IntStream.range(0, types.size())
          .forEach(
              i -> RowReader.append((UnsafeRow) row, i, Layout.of(types.get(i)), batch.column(i)));
    }
    batch.endRows(all.length);
    List<Integer> left = new ArrayList<>();
    twin.function().open(null).apply(batch.view().columns, all.length, left::add);
    assertThat(left).isEmpty();
  }
}
