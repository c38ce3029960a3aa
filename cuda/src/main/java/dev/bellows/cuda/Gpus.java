package dev.bellows.cuda;

import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.Driver;
import dev.bellows.cuda.driver.Nvrtc;
import dev.bellows.kernel.device.Declined;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** Finds a GPU. With no sign of a driver, it loads no native code. */
public final class Gpus {
  /**
   * A stub of the library, no card, and a library that does not suit the kernel's module or the
   * card.
   */
  private static final Set<Integer> ERRORS_OF_SET_UP = Set.of(34, 100, 803, 804);

  private Gpus() {}

  /** The outcome of looking for a GPU. */
  public sealed interface Result {}

  /** Why there is no GPU to use. */
  public sealed interface Absent extends Result {
    String reason();
  }

  public record Found(CudaDevice device) implements Result {}

  /** The reason names what is missing and how to get it. */
  public record Missing(@Override String reason) implements Absent {}

  /** There is a card, but it has failed: now, or so often before that it is left alone. */
  public record Failed(@Override String reason) implements Absent {}

  public static Result open(GpuOptions options) {
    return open(options, Supervision.plain());
  }

  public static Result open(GpuOptions options, Supervision supervision) {
    Optional<String> library = options.libraries().driver();
    if (library.isEmpty()) {
      return new Missing(
          "no NVIDIA driver was found. Install one, or put the folder that holds libcuda.so.1 on"
              + " LD_LIBRARY_PATH");
    }
    try {
      return Watchdog.run(
          supervision,
          () ->
              withCard(new Driver(Driver.bind(library.get()), supervision), options, supervision));
    } catch (LinkageError e) {
      return new Missing(
          "the NVIDIA driver's library, %s, cannot be loaded. Reinstall the driver, and check that"
                  .formatted(library.get())
              + " java.io.tmpdir allows executable files. The cause: "
              + e.getMessage());
    } catch (CudaException e) {
      return ERRORS_OF_SET_UP.contains(e.code())
          ? unusable(String.valueOf(e.getMessage()))
          : new Failed(String.valueOf(supervision.health().giveUp(e).getMessage()));
    } catch (Declined e) {
      return new Failed(String.valueOf(e.getMessage()));
    }
  }

  private static Result withCard(Driver driver, GpuOptions options, Supervision supervision) {
    Optional<Integer> device = options.card().pick(driver);
    if (device.isEmpty()) {
      return unusable("the one that Spark assigned is not visible");
    }
    String label = driver.labelOf(device.get());
    supervision.health().nameCard(label);
    return supervision.isRetired().test(label)
        ? new Failed("the " + label + " has had several faults")
        : withCompiler(driver.open(device.get()), options);
  }

  private static Result unusable(String cause) {
    return new Missing(
        "the NVIDIA driver has no usable card (%s). Check nvidia-smi and CUDA_VISIBLE_DEVICES"
            .formatted(cause));
  }

  private static Result withCompiler(Card card, GpuOptions options) {
    StringBuilder rejected = new StringBuilder();
    for (Path library : options.libraries().compilers()) {
      try {
        Nvrtc compiler = Nvrtc.load(library);
        Optional<String> mismatch = compiler.mismatch(card);
        if (mismatch.isEmpty()) {
          return new Found(new CudaDevice(card, compiler, options));
        }
        rejected.append(". ").append(library).append(' ').append(mismatch.get());
      } catch (LinkageError e) {
        rejected.append(". ").append(library).append(" cannot be used: ").append(e.getMessage());
      }
    }
    return new Missing(
        ("no NVRTC (libnvrtc.so) was found for the %s. Install version %d from the CUDA toolkit,"
                + " conda-forge (cuda-nvrtc) or NVIDIA's pip wheel, and name its prefix in"
                + " BELLOWS_CUDA_HOME or its folder in LD_LIBRARY_PATH%s")
            .formatted(card.name(), card.driver().cudaVersion() / 1000, rejected));
  }
}
