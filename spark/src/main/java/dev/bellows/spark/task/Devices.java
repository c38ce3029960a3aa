package dev.bellows.spark.task;

import dev.bellows.cuda.Gpus;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.GuardedDevice;
import dev.bellows.spark.Settings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This JVM's accelerator. */
public final class Devices {
  private static final Logger LOG = LoggerFactory.getLogger(Devices.class);

  private static @Nullable Device guarded;

  private Devices() {}

  /** Empty means the CPU. Fails, naming what is missing, if a GPU is demanded and there is none. */
  public static Optional<Device> find(Settings.DeviceChoice choice) {
    if (choice == Settings.DeviceChoice.CPU) {
      return Optional.empty();
    }
    Gpus.Result result = Gpus.open();
    if (result instanceof Gpus.Missing missing && choice == Settings.DeviceChoice.GPU) {
      throw new IllegalStateException(Settings.DEVICE + "=gpu, but " + missing.reason());
    }
    return result instanceof Gpus.Found found
        ? Optional.of(guard(found.device()))
        : Optional.empty();
  }

  private static synchronized Device guard(Device gpu) {
    if (guarded == null) {
      guarded =
          new GuardedDevice(
              gpu,
              error ->
                  LOG.error("{} failed, so this executor goes on without it", gpu.name(), error));
    }
    return guarded;
  }
}
