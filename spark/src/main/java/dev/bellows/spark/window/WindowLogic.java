package dev.bellows.spark.window;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.bridge.ChangedCalls;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.window.Window;
import dev.bellows.engine.window.WindowPlan;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Computation;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.operator.Keys;
import dev.bellows.spark.operator.OperatorLogic;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.RowWriter;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.window.WindowEvaluatorFactory;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.DataType;

/** Computes window functions over sorted input. */
public final class WindowLogic extends OperatorLogic<WindowExec> {
  private static final long serialVersionUID = 1;

  public WindowLogic(WindowExec stock) {
    super("Window", stock, SPILL_SIZE);
  }

  public static Optional<String> obstacle(WindowExec window) {
    return Keys.obstacle(Scala.list(window.partitionSpec()))
        .or(() -> Keys.obstacle(Scala.list(window.orderSpec())))
        .or(() -> new WindowLayout(window, List.of()).obstacle());
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, WindowExec window, int[] wanted) {
    SparkPlan child = node.children().head();
    List<Attribute> outputs = Trees.pick(Trees.output(node), wanted);
    List<Expression> used = new ArrayList<>(outputs);
    used.addAll(Scala.list(window.expressions()));
    List<Attribute> read =
        Trees.pick(Trees.output(child), Inputs.referenced(Trees.output(child), used));

    WindowLayout layout = new WindowLayout(window, read);
    int[] partitionKeys = Inputs.placeAmong(layout.columns, Scala.list(window.partitionSpec()));
    int[] orderKeys = Keys.ordinals(window.orderSpec(), layout.columns);
    List<Attribute> computed = new ArrayList<>(layout.columns.stream().map(Trees::nameOf).toList());
    computed.addAll(layout.results);
    List<Attribute> names = Trees.attributes(window.windowExpression());
    List<Expression> values =
        outputs.stream().map(output -> Trees.substitute(output, names, layout.outputs)).toList();

    SQLMetric spilled = node.longMetric(SPILL_SIZE);
    WindowPlan plan =
        new WindowPlan(
            Layout.typesOf(Layout.dataTypes(layout.columns)),
            partitionKeys,
            orderKeys,
            layout.functions,
            Formulas.of(values, computed),
            stockWindow(window, read, outputs, spilled));
    return Pipeline.map(
        Computation.over(node, child).project(layout.columns),
        spilled,
        (rows, scope) -> Window.create(rows, plan, scope));
  }

  /** It reads the input's first columns, and gives those and then its own. */
  private static WindowPlan.Host stockWindow(
      WindowExec window, List<Attribute> read, List<Attribute> outputs, SQLMetric spilled) {
    WindowEvaluatorFactory factory = ChangedCalls.windows(window, Scala.seq(read), spilled);
    List<Attribute> given = new ArrayList<>(read);
    given.addAll(Trees.attributes(window.windowExpression()));
    List<DataType> readTypes = Layout.dataTypes(read);
    List<DataType> givenTypes = Layout.dataTypes(given);
    int[] wanted = outputs.stream().mapToInt(output -> Trees.indexOf(given, output)).toArray();
    return (input, scope) -> {
      scala.collection.Iterator<InternalRow> rows =
          Scala.pulling(new RowWriter(readTypes).rows(input));
      return new RowReader(
          factory.createEvaluator().eval(scope.partitionIndex(), Scala.seq(List.of(rows))),
          givenTypes,
          wanted,
          scope);
    };
  }
}
