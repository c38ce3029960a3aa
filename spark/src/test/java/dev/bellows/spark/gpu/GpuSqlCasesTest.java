package dev.bellows.spark.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.SqlCasesTest;
import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.UsesGpu;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;

/** The SQL cases, with all that can run on the card doing so. */
@UsesGpu
@Tag("long")
@Tag("noSanitizer")
class GpuSqlCasesTest extends SqlCasesTest {
  private static int plans;
  private static int plansOnTheGpu;

  @Override
  protected void inspect(FinalPlan plan) {
    assertThat(plan.metric("cpuRowsNoGpu") + plan.metric("cpuRowsWaiting")).isZero();
    plans++;
    plansOnTheGpu += plan.metric("gpuRows") > 0 ? 1 : 0;
  }

  /** The card may have room where the task has none. */
  @Override
  protected boolean mustCount(String metric) {
    return !metric.equals("spillSize");
  }

  /** The rest have no rows, or only expressions with no kernel. */
  @AfterAll
  static void nearlyAllUsedTheCard() {
    assertThat(plansOnTheGpu).isGreaterThanOrEqualTo(plans * 9 / 10);
  }
}
