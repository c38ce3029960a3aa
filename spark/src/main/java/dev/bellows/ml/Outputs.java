package dev.bellows.ml;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.spark.learn.input.FeatureColumns;
import dev.bellows.spark.learn.input.Margins;
import dev.bellows.spark.learn.trees.Classes;
import dev.bellows.spark.learn.trees.Scoring;
import dev.bellows.spark.learn.trees.SharedForest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.param.shared.HasProbabilityCol;
import org.apache.spark.ml.param.shared.HasRawPredictionCol;
import org.apache.spark.ml.param.shared.HasThresholds;
import org.apache.spark.ml.util.SchemaUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The columns that a model of boosted trees adds. One whose name is empty is left out. */
record Outputs(BoostedTreesParams<?> params, boolean classifies) {
  static FeatureColumns features(ColumnParams<?> params, StructType schema) {
    return FeatureColumns.of(
        schema, params.getFeaturesCol(), List.of(params.getFeaturesCols()), params.getMissing());
  }

  static @Nullable Margins margins(ColumnParams<?> params, StructType schema) {
    return params.getBaseMarginCol().isEmpty()
        ? null
        : Margins.of(schema, params.getBaseMarginCol());
  }

  /** The number of classes is 0 where it is not yet known. */
  StructType appendTo(StructType schema, int classes) {
    features(params, schema);
    StructType result = schema;
    for (StructField field : fields(classes)) {
      if (!field.name().isEmpty()) {
        result = SchemaUtils.appendColumn(result, field);
      }
    }
    return result;
  }

  Dataset<Row> transform(Dataset<?> data, Trained trained) {
    Forest forest = trained.forest();
    int classes = Math.max(2, forest.goal().outputs());
    appendTo(data.schema(), classes);
    SharedForest shared = trained.shared(data.sparkSession().sparkContext());
    FeatureColumns features = features(params, data.schema());
    Margins margins = margins(params, data.schema());
    List<Column> arguments =
        Stream.concat(features.columns().stream(), Stream.ofNullable(margins).map(Margins::column))
            .toList();
    Function<Scoring.Output, Column> scored =
        output ->
            new Scoring(shared, output, features, margins, params.getDevice().equals("cpu"))
                .of(data, arguments);
    String scores = "scores_" + params.uid();
    List<Column> values = new ArrayList<>();
    if (classifies) {
      List<Double> thresholds =
          params.table().find(((HasThresholds) params).thresholds()).stream()
              .flatMapToDouble(Arrays::stream)
              .boxed()
              .toList();
      if (!thresholds.isEmpty() && thresholds.size() != classes) {
        throw new BadInputException(
            "There are " + thresholds.size() + " thresholds for " + classes + " classes.");
      }
      Column raw = functions.col("`" + scores + "`");
      values.add(raw);
      Stream.of(false, true)
          .forEach(
              chooses ->
                  values.add(
                      new Classes(classes, forest.goal().objective().link, chooses, thresholds)
                          .of(data, List.of(raw))));
    } else {
      values.add(scored.apply(Scoring.Output.PREDICTION));
    }
    values.addAll(
        List.of(scored.apply(Scoring.Output.LEAVES), scored.apply(Scoring.Output.CONTRIBUTIONS)));
    Dataset<Row> input =
        classifies ? data.withColumn(scores, scored.apply(Scoring.Output.SCORES)) : data.toDF();
    return append(input, fields(classes), values).drop(scores);
  }

  private static Dataset<Row> append(
      Dataset<Row> input, List<StructField> fields, List<Column> values) {
    Stream<Column> added =
        IntStream.range(0, fields.size())
            .filter(i -> !fields.get(i).name().isEmpty())
            .mapToObj(i -> values.get(i).as(fields.get(i).name(), fields.get(i).metadata()));
    return input.select(Stream.concat(Stream.of(functions.col("*")), added).toArray(Column[]::new));
  }

  private List<StructField> fields(int classes) {
    List<StructField> fields = new ArrayList<>();
    if (classifies) {
      for (String name :
          List.of(
              ((HasRawPredictionCol) params).getRawPredictionCol(),
              ((HasProbabilityCol) params).getProbabilityCol())) {
        fields.add(
            field(
                name,
                Scoring.Output.SCORES,
                classes == 0 || name.isEmpty()
                    ? Metadata.empty()
                    : new AttributeGroup(name, classes).toMetadata()));
      }
    }
    boolean nominal = classifies && classes > 0;
    fields.add(
        field(
            params.getPredictionCol(),
            Scoring.Output.PREDICTION,
            nominal
                ? NominalAttribute.defaultAttr().withNumValues(classes).toMetadata()
                : Metadata.empty()));
    fields.add(field(params.getLeafPredictionCol(), Scoring.Output.LEAVES, Metadata.empty()));
    fields.add(
        field(params.getContribPredictionCol(), Scoring.Output.CONTRIBUTIONS, Metadata.empty()));
    return fields;
  }

  private static StructField field(String name, Scoring.Output output, Metadata metadata) {
    return new StructField(name, output.dataType(), true, metadata);
  }
}
