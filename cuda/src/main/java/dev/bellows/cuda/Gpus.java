package dev.bellows.cuda;

import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.Libraries;
import dev.bellows.cuda.driver.Nvrtc;
import dev.bellows.cuda.step.CudaDevice;
import dev.bellows.kernel.device.Device;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds this process's GPU. With no sign of a driver, it loads no native code. */
public final class Gpus {
  private static @Nullable Result opened;

  private Gpus() {}

  /** The outcome of looking for a GPU. */
  public sealed interface Result {}

  public record Found(Device device) implements Result {}

  /** The reason names what is missing and how to get it. */
  public record Missing(String reason) implements Result {}

  /** Looks once; every later call, from any thread, gets the same result. */
  public static synchronized Result open() {
    if (opened == null) {
      opened = find(new Libraries(System.getenv(), Path.of("/")));
    }
    return opened;
  }

  static Result find(Libraries libraries) {
    Optional<String> driver = libraries.driver();
    if (driver.isEmpty()) {
      return new Missing(
          "no NVIDIA driver was found. Install one, or put the folder that holds libcuda.so.1 on"
              + " LD_LIBRARY_PATH");
    }
    try {
      return withCompiler(Card.open(driver.get()), libraries);
    } catch (LinkageError e) {
      return new Missing(
          "the NVIDIA driver's library, %s, cannot be loaded. Reinstall the driver, and check that"
                  .formatted(driver.get())
              + " java.io.tmpdir allows executable files. The cause: "
              + e.getMessage());
    } catch (CudaException e) {
      return new Missing(
          "the NVIDIA driver has no usable card (%s). Check nvidia-smi and CUDA_VISIBLE_DEVICES"
              .formatted(e.getMessage()));
    }
  }

  private static Result withCompiler(Card card, Libraries libraries) {
    StringBuilder rejected = new StringBuilder();
    for (Path library : libraries.compilers()) {
      try {
        Nvrtc compiler = Nvrtc.load(library);
        Optional<String> mismatch = compiler.mismatch(card);
        if (mismatch.isEmpty()) {
          return new Found(new CudaDevice(card, compiler));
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
            .formatted(card.name(), card.cudaMajorVersion(), rejected));
  }
}
