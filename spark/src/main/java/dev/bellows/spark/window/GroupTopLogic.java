package dev.bellows.spark.window;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.window.GroupLimit;
import dev.bellows.engine.window.GroupTop;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Computation;
import dev.bellows.spark.operator.Keys;
import dev.bellows.spark.operator.OperatorLogic;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import scala.collection.immutable.Seq;

/** A group limit ahead of a shuffle, which hashes its partitions and so needs no sort below it. */
public final class GroupTopLogic extends OperatorLogic<WindowGroupLimitExec> {
  private static final long serialVersionUID = 1;

  public GroupTopLogic(WindowGroupLimitExec stock) {
    super("WindowGroupTop", stock);
  }

  /** A sort by further keys is the user's, and decides among ties. */
  public static boolean suits(WindowGroupLimitExec limit) {
    return limit.mode().equals(org.apache.spark.sql.execution.window.Partial$.MODULE$)
        && !(limit.rankLikeFunction() instanceof DenseRank)
        && limit.child().outputOrdering().size()
            == limit.partitionSpec().size() + limit.orderSpec().size();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Scala.seq(List.of());
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, WindowGroupLimitExec plan, int[] wanted) {
    SparkPlan child = node.children().head();
    List<Expression> columns = Trees.pick(Trees.output(child), wanted);
    GroupLimit limit = GroupLimitLogic.limitOver(columns, plan);
    List<SortKey> order = Keys.sortKeys(plan.orderSpec(), columns);
    int[] outputs = Operators.firstOrdinals(wanted.length);
    return Pipeline.map(
        Computation.over(node, child).project(columns),
        (rows, scope) -> Operators.select(GroupTop.create(rows, limit, order, scope), outputs));
  }
}
