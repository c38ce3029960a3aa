package dev.bellows.spark.window;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.window.GroupLimit;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Computation;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.operator.Keys;
import dev.bellows.spark.operator.OperatorLogic;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/** Drops the rows that a filter on their rank is sure to. */
public final class GroupLimitLogic extends OperatorLogic<WindowGroupLimitExec> {
  private static final long serialVersionUID = 1;

  public GroupLimitLogic(WindowGroupLimitExec stock) {
    super("WindowGroupLimit", stock);
  }

  public static Optional<String> obstacle(WindowGroupLimitExec limit) {
    return Keys.obstacle(Scala.list(limit.partitionSpec()))
        .or(() -> Keys.obstacle(Scala.list(limit.orderSpec())));
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, WindowGroupLimitExec plan, int[] wanted) {
    SparkPlan child = node.children().head();
    List<Expression> columns = Trees.pick(Trees.output(child), wanted);
    GroupLimit limit = limitOver(columns, plan);
    int[] outputs = Operators.firstOrdinals(wanted.length);
    return Pipeline.map(
        Computation.over(node, child).project(columns),
        (rows, scope) -> Operators.select(limit.open(rows), outputs));
  }

  /** Adds to the columns the keys that they lack. */
  static GroupLimit limitOver(List<Expression> columns, WindowGroupLimitExec plan) {
    int[] partitionKeys = Inputs.placeAmong(columns, Scala.list(plan.partitionSpec()));
    int[] orderKeys = Keys.ordinals(plan.orderSpec(), columns);
    return new GroupLimit(
        Layout.typesOf(Layout.dataTypes(columns)),
        partitionKeys,
        orderKeys,
        WindowLayout.rankingOf(plan.rankLikeFunction()).orElseThrow(),
        plan.limit());
  }
}
