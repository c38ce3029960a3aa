package dev.bellows.spark.plan;

import dev.bellows.spark.joinfilter.JoinFilterPlanner;
import dev.bellows.spark.learn.transform.Recommending;
import dev.bellows.spark.report.Trials;
import dev.bellows.spark.scan.IcebergScans;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Hooks Bellows into a session. Adaptive execution goes on planning with Spark's nodes, and ours
 * are swapped in as each stage is about to run.
 */
public final class BellowsExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPlannerStrategy(IcebergScans::new);
    extensions.injectPlannerStrategy(HashJoinStrategy::new);
    extensions.injectQueryStagePrepRule(session -> new MarkJoinFilters());
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> preColumnarTransitions() {
                return new Convert();
              }

              @Override
              public Rule<SparkPlan> postColumnarTransitions() {
                return new VectorHandover();
              }
            });
    return BoxedUnit.UNIT;
  }

  private static final class MarkJoinFilters extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
      return new Converter(plan).mayRewrite() ? JoinFilterPlanner.mark(plan, true) : plan;
    }
  }

  private static final class Convert extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
      Trials.beforeExecution(plan);
      if (plan instanceof AdaptiveSparkPlanExec) {
        return plan;
      }
      Converter converter = new Converter(plan);
      if (!converter.mayRewrite()) {
        return converter.convert(plan);
      }
      // Only a plan that is not adaptive still has exchanges below its root.
      boolean whole = plan.children().exists(child -> child.exists(Exchange.class::isInstance));
      SparkPlan late =
          Recommending.inPlan(LateProjection.apply(whole ? plan : FinerReads.apply(plan)));
      return converter.convert(whole ? JoinFilterPlanner.mark(late, false) : late);
    }
  }
}
