package dev.bellows.spark.plan;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.bridge.BellowsVectorsExec;
import dev.bellows.bridge.VectorsLogic;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.VectorView;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Lets Spark's generated code read our columns in place, as it reads its own scans', instead of
 * through rows that we would first have to write.
 */
final class VectorHandover extends Rule<SparkPlan> {
  private enum Vectors implements VectorsLogic {
    INSTANCE;

    @Override
    public RDD<ColumnarBatch> execute(SparkPlan child) {
      List<DataType> types = Layout.dataTypes(Trees.output(child));
      return Pipeline.transform(
          Inputs.batches(child, Inputs.all(child)),
          null,
          false,
          (parts, scope) -> views(Offload.readCautiously(Pipeline.joined(parts)), types, scope));
    }

    private static scala.collection.Iterator<ColumnarBatch> views(
        Operator input, List<DataType> types, TaskScope scope) {
      return Scala.pulling(
          () -> {
            scope.checkCancelled();
            Batch batch = input.next();
            return batch == null ? null : VectorView.of(batch, types);
          });
    }
  }

  @Override
  public SparkPlan apply(SparkPlan plan) {
    boolean generatesCode =
        plan instanceof CodegenSupport parent
            && parent.supportCodegen()
            && conf().wholeStageEnabled();
    return plan.mapChildren(child -> generatesCode ? handOver(apply(child)) : apply(child));
  }

  private SparkPlan handOver(SparkPlan child) {
    boolean suits =
        child instanceof BellowsExec
            && child.output().forall(column -> Layout.canCompare(column.dataType()))
            && !WholeStageCodegenExec.isTooManyFields(conf(), child.schema());
    return suits ? new ColumnarToRowExec(new BellowsVectorsExec(Vectors.INSTANCE, child)) : child;
  }
}
