package dev.bellows.spark.gpu;

import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.UsesGpu;
import dev.bellows.spark.suite.RandomQueriesTest;
import org.junit.jupiter.api.Tag;

/** The random queries, with all that can run on the card doing so. */
@UsesGpu
@Tag("noSanitizer")
class GpuRandomQueriesTest extends RandomQueriesTest {
  @Override
  protected int defaultCount() {
    return 12;
  }

  @Override
  protected boolean isAccelerated(FinalPlan plan) {
    return plan.metric("gpuRows") > 0;
  }
}
