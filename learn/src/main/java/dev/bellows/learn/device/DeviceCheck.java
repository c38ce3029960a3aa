package dev.bellows.learn.device;

import dev.bellows.engine.offload.Policy;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Trusts a device with one family of kernels once it has done a small sample just as the CPU does.
 */
public final class DeviceCheck<T> implements Predicate<Device> {
  private static final Logger LOG = System.getLogger(DeviceCheck.class.getName());

  private final String family;
  private final Function<Offloader, T> sample;
  private final BiPredicate<T, T> agree;
  private final Map<Device, Boolean> verdicts = new WeakHashMap<>();

  /** The sample's work must take the device on trust. */
  public DeviceCheck(String family, Function<Offloader, T> sample, BiPredicate<T, T> agree) {
    this.agree = agree;
    this.family = family;
    this.sample = sample;
  }

  /** A check that the device could not finish counts as neither passed nor failed. */
  @Override
  public synchronized boolean test(Device device) {
    if (!verdicts.containsKey(device)) {
      Set<Reason> onCpu = new HashSet<>();
      Policy forced = new Policy(device, true, null, null);
      Offloader offloader =
          new Offloader(
              () -> Optional.of(forced),
              (reason, rows) -> Optional.ofNullable(reason).ifPresent(onCpu::add));
      boolean same = agree.test(sample.apply(offloader), sample.apply(Offloader.NONE));
      if (!same) {
        LOG.log(
            Level.ERROR,
            "THE "
                + device.name()
                + " FAILED BELLOWS'S SELF-CHECK for "
                + family
                + ", and will not be used for them");
      }
      if (!same || onCpu.isEmpty() || onCpu.contains(Reason.UNSUPPORTED)) {
        verdicts.put(device, same && onCpu.isEmpty());
      }
    }
    return verdicts.getOrDefault(device, false);
  }
}
