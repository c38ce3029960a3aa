package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.bridge.PlanLogic;
import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowWriter;
import dev.bellows.spark.row.RowsRDD;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.ExecSubqueryExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/** Stands in for one of Spark's operators. */
public abstract class OperatorLogic<T extends SparkPlan> implements PlanLogic {
  static final String OUTPUT_ROWS = "numOutputRows";
  private static final String TIME = "time";
  protected static final String SPILL_SIZE = "spillSize";

  /** Stands for all of {@link Placement}'s metrics. */
  protected static final String PLACEMENT = "placement";

  private static final long serialVersionUID = 1;

  private final String name;
  private final T stock;
  private final List<String> metricNames;

  /** Spark prints the whole plan again as each stage starts. */
  private final Map<Integer, String> descriptions = new ConcurrentHashMap<>();

  protected OperatorLogic(String name, T stock, String... metricNames) {
    this.name = "Bellows" + name;
    this.stock = stock;
    this.metricNames = List.of(metricNames);
  }

  /** Gives the wanted columns of {@code plan}, which is {@link #resolve}d. */
  protected abstract RDD<Operator> open(BellowsExec node, T plan, int[] wanted);

  public final BellowsExec toNode() {
    return new BellowsExec(this, Scala.seq(subqueries(stock)), stock.children());
  }

  final RDD<Operator> batches(BellowsExec node, int[] wanted) {
    return node.whenReady(() -> counted(node, open(node, resolve(node), wanted)));
  }

  static RDD<Operator> counted(SparkPlan node, RDD<Operator> batches) {
    SQLMetric rows = node.longMetric(OUTPUT_ROWS);
    SQLMetric time = node.longMetric(TIME);
    return Pipeline.map(
        batches, (input, scope) -> Offload.timed(Offload.counted(input, rows::add), time::add));
  }

  /** The stock node with this node's subqueries, which Spark may have swapped for shared ones. */
  @SuppressWarnings("unchecked")
  final T resolve(BellowsExec node) {
    if (node.subqueryExpressions().isEmpty()) {
      return stock;
    }
    IdentityHashMap<Expression, Expression> current = new IdentityHashMap<>();
    List<Expression> original = subqueries(stock);
    for (int i = 0; i < original.size(); i++) {
      current.put(original.get(i), node.subqueryExpressions().apply(i));
    }
    return (T) stock.mapExpressions(root -> Trees.replace(root, current::get));
  }

  private static List<Expression> subqueries(SparkPlan plan) {
    List<Expression> found = new ArrayList<>();
    for (Expression root : Scala.list(plan.expressions())) {
      found.addAll(Trees.collect(root, ExecSubqueryExpression.class));
    }
    return found;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final T stock() {
    return stock;
  }

  @Override
  public String arguments(int maxFields) {
    return descriptions.computeIfAbsent(maxFields, this::describe);
  }

  private String describe(int maxFields) {
    String line = stock.simpleString(maxFields);
    int start = 0;
    while (start < line.length() && " ([".indexOf(line.charAt(start)) < 0) {
      start++;
    }
    return line.substring(start).strip();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return stock.outputOrdering();
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    Map<String, SQLMetric> metrics = new HashMap<>();
    metrics.put(OUTPUT_ROWS, SQLMetrics.createMetric(context, "number of output rows"));
    metrics.put(TIME, SQLMetrics.createNanoTimingMetric(context, "time", -1));
    if (metricNames.contains(SPILL_SIZE)) {
      metrics.put(SPILL_SIZE, SQLMetrics.createSizeMetric(context, "spill size", -1));
    }
    if (metricNames.contains(PLACEMENT)) {
      metrics.putAll(Placement.createMetrics(context));
    }
    return metrics;
  }

  @Override
  public SparkPlan canonicalize(BellowsExec node) {
    return stock.withNewChildren(node.children()).canonicalized();
  }

  @Override
  public final RDD<InternalRow> execute(BellowsExec node) {
    return new RowsRDD(Layout.dataTypes(Trees.output(node)), wanted -> batches(node, wanted));
  }

  @Override
  public final InternalRow[] collect(BellowsExec node) {
    List<DataType> types = Layout.dataTypes(Trees.output(node));
    List<byte[]> blocks = Pipeline.collectBlocks(batches(node, Inputs.all(node)));
    // Each block is let go as it is read, so the driver never holds the result twice.
    Iterator<byte[]> draining =
        IntStream.range(0, blocks.size()).mapToObj(i -> blocks.set(i, new byte[0])).iterator();
    Operator batches = new BlockDecoder(Layout.typesOf(types)).decodeAll(draining);
    List<InternalRow> rows = new ArrayList<>();
    Scala.pulling(new RowWriter(types).rows(batches)).foreach(row -> rows.add(row.copy()));
    return rows.toArray(InternalRow[]::new);
  }
}
