package dev.bellows.cuda.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.Tools;
import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.driver.Nvrtc;
import dev.bellows.cuda.fault.Traps;
import dev.bellows.kernel.device.StepPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Needs NVIDIA's NVRTC, and no card. */
class RealCompilerTest {
  private static final int H100 = 90;

  @ParameterizedTest
  @MethodSource("dev.bellows.cuda.step.Plans#all")
  void stepsCompile(StepPlan plan) {
    assertCompiles(StepSource.of(plan));
  }

  @ParameterizedTest
  @MethodSource("dev.bellows.cuda.step.RowFunctionsTest#families")
  void rowFunctionsCompile(Class<?> family) {
    assertCompiles(StepSource.of(RowFunctionsTest.plan(family)));
  }

  /** The oldest card is the first to lack an instruction. */
  @ParameterizedTest
  @EnumSource
  void theLibraryCompiles(Library module) {
    assertCompiles(module.source());
    Nvrtc compiler = Tools.realNvrtc();
    assertThat(compiler.compile(module.source(), compiler.architectures()[0])).isNotEmpty();
  }

  @Test
  void theTrapsCompile() {
    assertCompiles(Traps.SOURCE);
  }

  private static void assertCompiles(String source) {
    assertThat(Tools.realNvrtc().compile(source, H100)).startsWith(0x7F, 'E', 'L', 'F');
  }
}
