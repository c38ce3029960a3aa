package dev.bellows.cuda.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.Tools;
import dev.bellows.kernel.device.StepPlan;

/** Compiles steps with NVIDIA's own NVRTC. */
final class RealCompiler {
  private static final int H100 = 90;

  private RealCompiler() {}

  static void assertCompiles(StepPlan plan) {
    byte[] cubin = Tools.realNvrtc().compile(new StepSource(new StepLayout(plan)).text(), H100);
    assertThat(cubin).startsWith(0x7F, 'E', 'L', 'F');
  }
}
