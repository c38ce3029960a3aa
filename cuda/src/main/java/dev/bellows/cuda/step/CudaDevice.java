package dev.bellows.cuda.step;

import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.Kernels;
import dev.bellows.cuda.driver.Nvrtc;
import dev.bellows.cuda.translate.UntranslatableException;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.StepPlan;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs steps on an NVIDIA card, compiling once for each shape of plan. */
public final class CudaDevice implements Device {
  private static final Logger LOG = System.getLogger(CudaDevice.class.getName());

  private final Card card;
  private final Nvrtc compiler;
  private final Map<String, Compilation> byShape = new ConcurrentHashMap<>();

  public CudaDevice(Card card, Nvrtc compiler) {
    this.card = card;
    this.compiler = compiler;
  }

  @Override
  public String name() {
    return card.name();
  }

  /** Waits for the compiler if the shape is new. */
  @Override
  public Optional<Step> prepare(StepPlan plan) {
    Optional<String> obstacle = StepLayout.obstacle(plan);
    if (obstacle.isPresent()) {
      return decline(obstacle.get());
    }
    StepLayout layout = new StepLayout(plan);
    StepSource source = new StepSource(layout);
    try {
      Compilation compilation = byShape.computeIfAbsent(source.shape(), shape -> new Compilation());
      return Optional.of(new CudaStep(card, compilation.kernels(source), layout));
    } catch (UntranslatableException | CudaException.OutOfMemory e) {
      return decline(String.valueOf(e.getMessage()));
    }
  }

  private static Optional<Step> decline(String reason) {
    LOG.log(Level.DEBUG, "A step stays on the CPU: {0}", reason);
    return Optional.empty();
  }

  /** Tasks wait for each other only when they want the same shape. */
  private final class Compilation {
    private byte @Nullable [] cubin;
    private @Nullable Kernels loaded;

    synchronized Kernels kernels(StepSource source) {
      if (loaded == null) {
        // Loading may run out of memory, and another try should not compile again.
        if (cubin == null) {
          cubin = compiler.compile(source.text(), card.architecture());
        }
        loaded = card.load(cubin);
        cubin = null;
      }
      return loaded;
    }
  }
}
