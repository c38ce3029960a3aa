package dev.bellows.cuda;

import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.Driver;
import dev.bellows.cuda.driver.Nvrtc;
import java.nio.file.Path;
import java.util.Optional;

/** Finds a GPU. With no sign of a driver, it loads no native code. */
public final class Gpus {
  private Gpus() {}

  /** The outcome of looking for a GPU. */
  public sealed interface Result {}

  public record Found(CudaDevice device) implements Result {}

  /** The reason names what is missing and how to get it. */
  public record Missing(String reason) implements Result {}

  public static Result open(GpuOptions options) {
    Optional<String> library = options.libraries().driver();
    if (library.isEmpty()) {
      return new Missing(
          "no NVIDIA driver was found. Install one, or put the folder that holds libcuda.so.1 on"
              + " LD_LIBRARY_PATH");
    }
    try {
      Driver driver = new Driver(Driver.bind(library.get()));
      return options
          .card()
          .pick(driver)
          .map(device -> withCompiler(driver.open(device), options))
          .orElseGet(() -> unusable("the one that Spark assigned is not visible"));
    } catch (LinkageError e) {
      return new Missing(
          "the NVIDIA driver's library, %s, cannot be loaded. Reinstall the driver, and check that"
                  .formatted(library.get())
              + " java.io.tmpdir allows executable files. The cause: "
              + e.getMessage());
    } catch (CudaException e) {
      return unusable(String.valueOf(e.getMessage()));
    }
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
