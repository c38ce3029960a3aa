package dev.bellows.spark.learn.transform;

import dev.bellows.bridge.Makers;
import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.clustering.KMeansModel;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.ml.recommendation.ALSModel;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.types.DataType;

/**
 * Knows the UDFs through which MLlib's models transform rows. They have no effects, so they may run
 * on a batch at a time.
 */
public final class MllibFunctions {
  private static final String ML = "org.apache.spark.ml.";

  /**
   * The classes that have such UDFs, and what those hold. A user's subclass of a model might have
   * effects.
   */
  private static final Map<String, List<Class<?>>> OWNERS =
      Map.of(
          ML + "clustering.KMeansModel",
          List.of(KMeansModel.class),
          ML + "feature.PCAModel",
          List.of(DenseMatrix.class),
          ML + "PredictionModel",
          List.of(LinearRegressionModel.class),
          ML + "classification.ProbabilisticClassificationModel",
          List.of(LogisticRegressionModel.class),
          ML + "recommendation.ALSModel",
          List.of(ALSModel.class),
          ML + "feature.VectorAssembler",
          List.of(int[].class, Boolean.class),
          ML + "util.DatasetUtils$",
          List.of(),
          "org.apache.spark.sql.ml.InternalFunctionRegistration$",
          List.of());

  /** A function of columns, and the parts of the UDF that give those. */
  public record Twin(ColumnFunction function, List<Expression> operands) {}

  private MllibFunctions() {}

  public static Optional<Twin> twinOf(Expression node) {
    return node instanceof ScalaUDF udf
        ? Closure.of(udf.function())
            .filter(MllibFunctions::isKnown)
            .flatMap(closure -> twinOf(udf, closure))
        : Optional.empty();
  }

  /** MLlib calls its assembler nondeterministic only to keep the optimiser from moving it. */
  public static Expression withoutPretence(Expression root) {
    return Trees.replace(
        root,
        node ->
            node instanceof ScalaUDF udf && !udf.udfDeterministic() && twinOf(udf).isPresent()
                ? withoutPretence(Makers.deterministic(udf))
                : null);
  }

  private static boolean isKnown(Closure closure) {
    List<Class<?>> held = OWNERS.get(closure.owner());
    return held != null && closure.holds(held.toArray(Class<?>[]::new));
  }

  private static Optional<Twin> twinOf(ScalaUDF udf, Closure closure) {
    if (closure.owner().endsWith("VectorAssembler")) {
      return udf.children().head() instanceof CreateNamedStruct struct
          ? Optional.of(Scala.<Expression>list(struct.valExprs()))
              .map(
                  parts ->
                      new Twin(new Assembly(typesOf(parts), closure.held(1, Boolean.class)), parts))
          : Optional.empty();
    }
    List<Expression> operands = Trees.children(udf);
    DirectCall call =
        new DirectCall(udf.function(), typesOf(operands), Layout.typeOf(udf.dataType()));
    if (!call.takesOperands()) {
      return Optional.empty();
    }
    return Optional.of(
        new Twin(
            closure.holds(KMeansModel.class)
                ? NearestCentre.of(closure.held(0, KMeansModel.class), call)
                : call,
            operands));
  }

  private static List<DataType> typesOf(List<Expression> operands) {
    return operands.stream().map(Expression::dataType).toList();
  }
}
