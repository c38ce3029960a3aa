package dev.bellows.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.driver.Libraries;
import java.nio.file.Path;

/** The card of the tests tagged {@code gpu}: this host's, or else the stand-in. */
public final class TestCard {
  private static CudaDevice shared;

  private TestCard() {}

  /** Where to look for the driver first. */
  public static String libraryPath() {
    return Libraries.ofThisProcess().driver().isPresent() ? "" : StandIn.folder().toString();
  }

  public static Path kernelCache() {
    return Path.of("target/kernels").toAbsolutePath();
  }

  /** For tests that leave the card sound. */
  public static synchronized CudaDevice device() {
    if (shared == null) {
      shared = withMemory(Long.MAX_VALUE);
    }
    return shared;
  }

  public static CudaDevice withMemory(long bytes) {
    Libraries libraries = Libraries.ofThisProcess().startingWith(libraryPath());
    Gpus.Result result =
        Gpus.open(new GpuOptions(libraries, CardChoice.FIRST, kernelCache(), bytes));
    assertThat(result).isInstanceOf(Gpus.Found.class);
    return ((Gpus.Found) result).device();
  }

  static GpuOptions options() {
    return new GpuOptions(
        Libraries.ofThisProcess(), CardChoice.FIRST, kernelCache(), Long.MAX_VALUE);
  }
}
