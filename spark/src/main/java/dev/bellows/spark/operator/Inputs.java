package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.compute.Conjunction;
import dev.bellows.engine.compute.FilterOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.spark.cache.ColumnarCache;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowSource;
import dev.bellows.spark.row.RowsRDD;
import dev.bellows.spark.row.VectorSource;
import dev.bellows.spark.task.Pipeline;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.types.DataType;

/** Reads a plan's output as batches, whoever's the plan is. */
public final class Inputs {
  private Inputs() {}

  public static RDD<Operator> batches(SparkPlan plan, int[] wanted) {
    if (plan instanceof BellowsExec node) {
      return ((OperatorLogic<?>) node.logic()).batches(node, wanted);
    }
    Optional<InMemoryTableScanExec> cache = ColumnarCache.scanOf(plan);
    if (cache.isPresent()) {
      return ColumnarCache.read(cache.get(), wanted);
    }
    SparkPlan source = belowTransition(plan);
    return isVectorScan(source) ? vectors(source, wanted) : rows(plan, wanted);
  }

  /** Whether it is a source, such as ORC, whose vectors we can read with no rows in between. */
  public static boolean isVectorScan(SparkPlan plan) {
    return plan.supportsColumnar()
        && (plan instanceof FileSourceScanExec || plan instanceof BatchScanExec);
  }

  private static SparkPlan belowTransition(SparkPlan plan) {
    boolean wraps =
        plan instanceof WholeStageCodegenExec
            || plan instanceof ColumnarToRowExec
            || plan instanceof InputAdapter;
    return wraps ? belowTransition(plan.children().head()) : plan;
  }

  private static RDD<Operator> vectors(SparkPlan scan, int[] wanted) {
    List<DataType> types = Layout.dataTypes(Trees.output(scan));
    return Pipeline.transform(
        scan.executeColumnar(),
        null,
        false,
        (batches, scope) ->
            Scala.single(
                new FilterOperator(
                    new VectorSource(batches, types),
                    types.size(),
                    new Conjunction(List.of()),
                    wanted,
                    scope)));
  }

  private static RDD<Operator> rows(SparkPlan plan, int[] wanted) {
    RDD<InternalRow> rows = plan.execute();
    if (rows instanceof RowsRDD ours) {
      return ours.batches(wanted);
    }
    List<DataType> types = Layout.dataTypes(Trees.output(plan));
    Placement placement = Placement.unmetered(plan);
    return Pipeline.transform(
        rows,
        null,
        false,
        (input, scope) ->
            Scala.single(placement.open(scope).read(new RowSource(input, types, wanted, scope))));
  }

  public static int[] all(SparkPlan plan) {
    return Operators.firstOrdinals(plan.output().size());
  }

  /** The places of the attributes that the expressions read, in ascending order. */
  public static int[] referenced(
      List<Attribute> attributes, List<? extends Expression> expressions) {
    Set<Long> ids = new HashSet<>();
    for (Expression expression : expressions) {
      Trees.collect(expression, Attribute.class).forEach(read -> ids.add(read.exprId().id()));
    }
    return IntStream.range(0, attributes.size())
        .filter(i -> ids.remove(attributes.get(i).exprId().id()))
        .toArray();
  }

  /** Each expression's place in {@code columns}, to which those not yet there are added. */
  public static int[] placeAmong(List<Expression> columns, List<? extends Expression> expressions) {
    int[] places = new int[expressions.size()];
    for (int i = 0; i < places.length; i++) {
      Expression expression = Trees.withoutAlias(expressions.get(i));
      while (places[i] < columns.size() && !columns.get(places[i]).semanticEquals(expression)) {
        places[i]++;
      }
      if (places[i] == columns.size()) {
        columns.add(expression);
      }
    }
    return places;
  }
}
