package dev.bellows.cuda.step;

import dev.bellows.cuda.compile.Compiler;
import dev.bellows.cuda.compile.Compiler.Compilation;
import dev.bellows.cuda.driver.Kernels.Kernel;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.cuda.work.DeviceColumn;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.StepPlan;
import org.jspecify.annotations.Nullable;

/**
 * A plan with its module. One that only picks columns needs none; one that is too large has none.
 */
public final class CudaStep implements Device.Step {
  /** What the kernels take beside their columns and constants. */
  private static final int OTHER_PARAMETER_WORDS = 32;

  final StepLayout layout;
  private final @Nullable Compilation compilation;

  private CudaStep(StepLayout layout, @Nullable Compilation compilation) {
    this.layout = layout;
    this.compilation = compilation;
  }

  public static CudaStep of(StepPlan plan, Compiler compiler) {
    StepLayout layout = new StepLayout(plan);
    int words =
        DeviceColumn.WORDS * layout.columnSlots() + layout.constantSlots() + OTHER_PARAMETER_WORDS;
    if (!layout.needsKernels() || words > WorkQueue.MAX_PARAMETER_WORDS) {
      return new CudaStep(layout, null);
    }
    StepSource source = new StepSource(layout);
    String shape = source.shape();
    return new CudaStep(
        layout, compiler.get("step-" + Integer.toHexString(shape.hashCode()), shape, source::text));
  }

  @Override
  public boolean isReady() {
    return compilation == null || compilation.isDone();
  }

  @Override
  public void compile() {
    if (compilation != null) {
      compilation.compile();
    }
  }

  Kernel kernel(String name) {
    if (compilation == null) {
      throw new Declined(Reason.UNSUPPORTED, "a step has too many columns and constants");
    }
    return compilation.kernels().get(name);
  }
}
