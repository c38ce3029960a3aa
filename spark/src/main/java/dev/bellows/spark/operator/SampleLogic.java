package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.bridge.ChangedCalls;
import dev.bellows.engine.compute.SampleOperator;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.task.Pipeline;
import java.io.Serializable;
import java.util.Random;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.util.random.BernoulliCellSampler;
import org.apache.spark.util.random.PoissonSampler;
import org.apache.spark.util.random.RandomSampler;

/** Samples with Spark's samplers and seeds, so it picks the rows that Spark would. */
public final class SampleLogic extends OperatorLogic<SampleExec> {
  private static final long serialVersionUID = 1;

  public SampleLogic(SampleExec stock) {
    super("Sample", stock);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, SampleExec plan, int[] wanted) {
    Draw draw =
        new Draw(
            plan.lowerBound(), plan.upperBound(), plan.withReplacement(), ChangedCalls.seed(plan));
    return Pipeline.transform(
        Inputs.batches(node.children().head(), wanted),
        null,
        true,
        (parts, scope) ->
            Scala.single(
                new SampleOperator(
                    Offload.readCautiously(Pipeline.joined(parts)),
                    draw.sampler(scope.partitionIndex())::sample)));
  }

  private record Draw(double lower, double upper, boolean withReplacement, long seed)
      implements Serializable {
    RandomSampler<Object, Object> sampler(int partition) {
      RandomSampler<Object, Object> sampler =
          withReplacement
              ? new PoissonSampler<>(upper - lower, false)
              : new BernoulliCellSampler<>(lower, upper, false);
      sampler.setSeed(withReplacement ? nthSeed(partition) : seed + partition);
      return sampler;
    }

    private long nthSeed(int partition) {
      Random seeds = new Random(seed);
      for (int i = 0; i < partition; i++) {
        seeds.nextLong();
      }
      return seeds.nextLong();
    }
  }
}
