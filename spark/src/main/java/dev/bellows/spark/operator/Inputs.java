package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowSource;
import dev.bellows.spark.row.RowsRDD;
import dev.bellows.spark.task.Pipeline;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;

/** Reads a plan's output as batches, whoever's the plan is. */
public final class Inputs {
  private Inputs() {}

  public static RDD<Operator> batches(SparkPlan plan, int[] wanted) {
    if (plan instanceof BellowsExec node) {
      return ((OperatorLogic<?>) node.logic()).batches(node, wanted);
    }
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
  static int[] referenced(List<Attribute> attributes, List<? extends Expression> expressions) {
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
