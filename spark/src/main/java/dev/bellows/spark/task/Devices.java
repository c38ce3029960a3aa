package dev.bellows.spark.task;

import dev.bellows.cuda.Gpus;
import dev.bellows.kernel.device.Device;
import dev.bellows.spark.Settings;
import java.util.Optional;

/** This JVM's accelerator. */
public final class Devices {
  private Devices() {}

  /** Empty means the CPU. Fails, naming what is missing, if a GPU is demanded and there is none. */
  public static Optional<Device> find(Settings.DeviceChoice choice) {
    if (choice == Settings.DeviceChoice.CPU) {
      return Optional.empty();
    }
    Gpus.Result result = Gpus.open();
    if (result instanceof Gpus.Found found) {
      return Optional.of(found.device());
    }
    if (choice == Settings.DeviceChoice.GPU) {
      throw new IllegalStateException(
          Settings.DEVICE + "=gpu, but " + ((Gpus.Missing) result).reason());
    }
    return Optional.empty();
  }
}
