package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.ProjectOperator;
import dev.bellows.engine.offload.SortStage;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.spark.exchange.BlockShuffle;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.RowWriter;
import dev.bellows.spark.task.FallbackRDD;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.codegen.LazilyGeneratedOrdering;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/** Takes each partition's first rows, then the first of those. */
public final class TopLogic extends OperatorLogic<TakeOrderedAndProjectExec> {
  private static final long serialVersionUID = 1;

  public TopLogic(TakeOrderedAndProjectExec stock) {
    super("TopN", stock, SPILL_SIZE, PLACEMENT);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, TakeOrderedAndProjectExec plan, int[] wanted) {
    SparkPlan child = node.children().head();
    List<Expression> outputs = Trees.pick(Trees.expressions(plan.projectList()), wanted);
    List<Expression> used = new ArrayList<>(outputs);
    used.addAll(Scala.list(plan.sortOrder()));
    int[] read = Inputs.referenced(Trees.output(child), used);
    List<Attribute> input = Trees.pick(Trees.output(child), read);
    RDD<Operator> first = firstOfEach(node, plan, Inputs.batches(child, read), input);
    if (first.getNumPartitions() != 1) {
      first =
          firstOfEach(
              node,
              plan,
              BlockShuffle.toOnePartition(node, first, Layout.typesOf(Layout.dataTypes(input))),
              input);
    }
    int limit = plan.limit();
    int offset = plan.offset();
    List<Formula> formulas = Formulas.of(outputs, input);
    return Pipeline.map(
        first,
        (rows, scope) ->
            new ProjectOperator(Operators.limit(rows, offset, limit), formulas, scope));
  }

  /**
   * The batches start with the input's columns. We compute all keys, and Spark only those that it
   * compares.
   */
  private static RDD<Operator> firstOfEach(
      BellowsExec node, TakeOrderedAndProjectExec plan, RDD<Operator> rows, List<Attribute> input) {
    List<Expression> columns = new ArrayList<>(input);
    List<SortKey> keys = Keys.sortKeys(plan.sortOrder(), columns);
    List<Type> types = Layout.typesOf(Layout.dataTypes(columns));
    int limit = plan.limit();
    RDD<Operator> first =
        Pipeline.offload(
            columns.size() == input.size() ? rows : Computation.finish(node, rows, columns, input),
            Placement.of(node),
            node.longMetric(SPILL_SIZE),
            scope -> new SortStage(types, keys, limit, scope));
    return Keys.arePure(Scala.list(plan.sortOrder()), node.children().head())
        ? first
        : new FallbackRDD(first, Pipeline.map(rows, stockTop(plan.sortOrder(), input, limit)));
  }

  private static Pipeline.Step stockTop(Seq<SortOrder> order, List<Attribute> input, int limit) {
    List<DataType> types = Layout.dataTypes(input);
    return (batches, scope) -> {
      scala.collection.Iterator<InternalRow> rows =
          Scala.pulling(new RowWriter(types).rows(batches)).map(InternalRow::copy);
      return new RowReader(
          org.apache.spark.util.collection.Utils.takeOrdered(
              rows, limit, new LazilyGeneratedOrdering(order, Scala.seq(input))),
          types,
          Operators.firstOrdinals(types.size()),
          scope);
    };
  }
}
